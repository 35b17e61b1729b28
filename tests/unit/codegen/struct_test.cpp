#include <cerrno>
#include <sstream>

#include <tenet/avro/container.h>
#include <tenet/avro/json.h>
#include <tenet/avro/single_object.h>

#include "awkward.h"
#include "codegen/codegen.h"
#include "everything.h"
#include "sensor.h"
#include "support/hex.h"
#include "support/results.h"
#include "tree.h"
#include "trip.h"

namespace {

thread_local size_t allocations = 0;

}  // namespace

void* operator new(size_t size) {
  ++allocations;
  if (void* memory = std::malloc(size == 0 ? 1 : size)) return memory;
  throw std::bad_alloc();
}
void* operator new(size_t size, const std::nothrow_t& /*tag*/) noexcept {
  ++allocations;
  return std::malloc(size == 0 ? 1 : size);
}
void operator delete(void* memory) noexcept { std::free(memory); }
void operator delete(void* memory, size_t /*size*/) noexcept { std::free(memory); }

namespace tenet::avro {
namespace {

using namespace std::chrono_literals;
using test::fails_with;
using test::from_hex;
using test::must;

static_assert(!std::is_assignable_v<decltype((fleet::Trip().at)), std::string>);
static_assert(std::is_same_v<decltype(fleet::Trip::at), TimestampMillis>);
static_assert(std::is_same_v<decltype(fleet::Trip::note), std::optional<std::string>>);
static_assert(std::is_aggregate_v<kinds::Tree>);

fleet::Trip sample_trip() {
  return {
      .at = TimestampMillis(1000ms), .mode = fleet::Mode::BIKE, .stops = {{"A1"}}, .note = "hi"};
}

template <class T>
void expect_round_trip(const T& record) {
  T copy;
  must(decode(must(encode(record)), copy));
  EXPECT_TRUE(copy == record);
  Value generic(schema_for<T>());
  must(decode(must(encode(record)), generic));
  EXPECT_EQ(must(encode(generic)), must(encode(record)));
}

TEST(Structs, EncodeAsTheSpecificationSays) {
  EXPECT_FALSE(fleet::Trip().note);
  EXPECT_EQ(must(encode(sample_trip())), from_hex("d0 0f 02 02 04 41 31 00 02 04 68 69"));
  EXPECT_EQ(must(to_json(sample_trip())),
            R"({"at":1000,"mode":"BIKE","stops":[{"zip":"A1"}],"note":{"string":"hi"}})");
  EXPECT_EQ(symbol_of(fleet::Mode::BIKE), "BIKE");
  EXPECT_EQ(must(encode(std::string("hi"))), from_hex("04 68 69"));
  expect_round_trip(sample_trip());
}

TEST(Structs, StartWithTheSchemasDefaults) {
  const kinds::Everything all;
  EXPECT_EQ(must(encode(all)), must(encode(Value(schema_for(all)))));
  EXPECT_EQ(must(encode(kinds::Tree())), must(encode(Value(schema_for<kinds::Tree>()))));
  EXPECT_EQ(all.big, INT64_MIN);
  EXPECT_EQ(all.text, std::string("caf\u00e9\0\"?\?/", 10));
  EXPECT_EQ(must(all.price.text()), "12.30");
  EXPECT_EQ(must(all.rate.text()), "-0.2");
  EXPECT_EQ(all.span, (Duration{1, 2, 3}));
  EXPECT_EQ(all.maybe, "");
  expect_round_trip(all);
}

TEST(Structs, DecodingReplacesEverythingInAUsedRecord) {
  kinds::Everything other;
  other.words = {std::string(100, 'w')};
  other.reals = {};
  other.counts = {{"b", 5}, {"c", std::nullopt}, {"d", 6}};
  other.maybe.reset();
  other.either = std::vector<std::optional<int32_t>>{1, std::nullopt};
  other.price = must(decltype(other.price)::parse("-9999.99"));
  kinds::Everything record;
  for (const kinds::Everything& wanted : {other, kinds::Everything(), other}) {
    must(decode(must(encode(wanted)), record));
    EXPECT_TRUE(record == wanted);
    expect_round_trip(wanted);
  }
}

TEST(Structs, RecurseUpToTheLimit) {
  kinds::Tree tree;
  tree.children.resize(2);
  tree.named["a"].next = kinds::Tree();
  tree.twig = kinds::Twig{.owner = kinds::Tree()};
  expect_round_trip(tree);

  tree.twig->owner.reset();
  EXPECT_TRUE(fails_with(encode(tree), Code::invalid_data, "'twig.owner.next': no value"));
  kinds::Tree deep;
  kinds::Tree* last = &deep;
  for (int i = 0; i < max_value_depth; ++i) last = &last->next.emplace();
  EXPECT_TRUE(fails_with(encode(deep), Code::invalid_data, "nest more than 1000"));
  EXPECT_TRUE(fails_with(decode(std::string(100'000, '\2'), tree), Code::invalid_data,
                         "nest more than 1000"));
}

TEST(Structs, AwkwardNamesAreEscapedAndTextStaysText) {
  const time_::int_::class_ record;
  EXPECT_EQ(record.new__, 1);
  EXPECT_EQ(record.new_, 2);
  EXPECT_EQ(record.errno_, 3);
  EXPECT_EQ(record.x__LINE__, 4);
  EXPECT_EQ(record.std, "\"; int injected; //)\"");
  EXPECT_EQ(record.class__, time_::int__::EOF_);
  EXPECT_EQ(ENOTDIR, 20);  // The header puts back the macro that it hid.
  expect_round_trip(record);
}

TEST(Structs, WhatDoesNotFitIsRefusedByPathAndLeavesTheOutputAlone) {
  std::string out = "kept";
  fleet::Trip trip = sample_trip();
  trip.stops.push_back({"\xFF"});
  EXPECT_TRUE(
      fails_with(encode(trip, out), Code::invalid_data, "'stops[1].zip': the text is not UTF-8"));
  trip.mode = std::bit_cast<fleet::Mode>(7);
  EXPECT_TRUE(
      fails_with(encode(trip, out), Code::invalid_data, "'mode': the enum has no symbol 7"));
  kinds::Everything all;
  all.clock = 1000h;
  EXPECT_TRUE(fails_with(encode(all, out), Code::invalid_data, "'clock'"));
  EXPECT_EQ(out, "kept");
}

TEST(Structs, EveryPrefixOfARecordIsAnError) {
  kinds::Everything record;
  const std::string bytes = must(encode(record));
  for (size_t size = 0; size < bytes.size(); ++size) {
    EXPECT_TRUE(fails_with(decode(bytes.substr(0, size), record), Code::invalid_data, "Field '"))
        << size;
  }
}

const Schema& older_trip() {
  static const Schema schema = must(Schema::parse(R"({"type":"record","name":"Trip","fields":[
      {"name":"stops","type":{"type":"array","items":{"type":"record","name":"Stop","fields":[
          {"name":"gone","type":"double"},{"name":"zip","type":"bytes"}]}}},
      {"name":"mode","type":{"type":"enum","name":"Mode","symbols":["BIKE","TRAM"]}},
      {"name":"at","type":["int","string"]}]})"));
  return schema;
}

std::string older_bytes(std::string_view mode, std::string_view at) {
  std::string bytes;
  must(json_to_binary(older_trip(),
                      R"({"stops":[{"gone":1,"zip":"A1"}],"mode":")" + std::string(mode) +
                          R"(","at":)" + std::string(at) + "}",
                      bytes));
  return bytes;
}

TEST(Structs, ReadOtherWriters) {
  const Decoder decoder = must(Decoder::create(older_trip(), schema_for<fleet::Trip>()));
  fleet::Trip trip = sample_trip();
  fleet::Trip wanted = trip;
  wanted.note.reset();
  must(decoder.decode(older_bytes("BIKE", R"({"int":1000})"), trip));
  EXPECT_TRUE(trip == wanted);
  EXPECT_TRUE(fails_with(decoder.decode(older_bytes("TRAM", R"({"int":1})"), trip),
                         Code::incompatible_schema,
                         "'mode': the reader's enum fleet.Mode has no symbol 'TRAM'"));
  EXPECT_TRUE(fails_with(decoder.decode(older_bytes("BIKE", R"({"string":""})"), trip),
                         Code::incompatible_schema,
                         "'at': the writer's string cannot be read as long"));
  plant::Sensor sensor;
  EXPECT_TRUE(fails_with(decoder.decode("", sensor), Code::incompatible_schema, "plant.Sensor"));
}

TEST(Structs, TravelAsSingleObjectsAndInFiles) {
  std::string message;
  must(encode_single_object(plant::Sensor{"S9", 12}, message));
  EXPECT_EQ(message, from_hex("c3 01 d9 d9 be 66 4f 40 d2 42 04 53 39 18"));
  SingleObjectDecoder decoder(schema_for<plant::Sensor>());
  plant::Sensor sensor;
  must(decoder.decode(message, sensor));
  EXPECT_TRUE(sensor == (plant::Sensor{"S9", 12}));

  std::stringstream file;
  must(must(ContainerWriter::create(file, schema_for(sensor))).append(sensor));
  ContainerReader reader = must(ContainerReader::open(file));
  plant::Sensor read;
  EXPECT_TRUE(must(reader.next(read)) && read == sensor);
  EXPECT_FALSE(must(reader.next(read)));
}

template <class Work>
size_t steady_allocations(Work work) {
  for (int i = 0; i < 30; ++i) work();
  const size_t before = allocations;
  for (int i = 0; i < 100; ++i) work();
  return allocations - before;
}

TEST(SteadyState, CodingAllocatesNothing) {
  kinds::Everything record;
  record.text = std::string(5000, 't');
  record.counts[std::string(50, 'k')] = 1;
  const std::string bytes = must(encode(record));
  const std::string json = must(to_json(record));
  const std::string older = older_bytes("BIKE", R"({"int":1000})");
  const Decoder plain(schema_for(record));
  const Decoder resolving = must(Decoder::create(older_trip(), schema_for<fleet::Trip>()));
  fleet::Trip trip;
  Value value;
  std::string out;
  EXPECT_EQ(steady_allocations([&] {
              out.clear();
              must(plain.decode(bytes, record));
              must(encode(record, out));
              must(plain.decode(bytes, value));
              must(encode(value, out));
              must(plain.to_json(bytes, out));
              must(json_to_binary(plain.reader(), json, out));
              must(resolving.decode(older, trip));
              must(resolving.decode(older, value));
              must(resolving.to_json(older, out));
            }),
            0);
  EXPECT_GT(steady_allocations([&] { must(encode(record)); }), 0);
}

TEST(SteadyState, RecordsOfChangingShapeAllocateNothing) {
  const std::string text(100, 't');
  kinds::Everything full;
  full.words.assign(20, text);
  full.counts = {{text, 1}, {text + "2", 2}, {"z", 3}};
  full.maybe = text;
  full.either = fleet::Stop{text};
  kinds::Everything bare;
  bare.maybe.reset();
  kinds::Tree tall;
  tall.next.emplace().children.resize(3);
  kinds::Tree flat;
  const std::array bytes = {must(encode(full)), must(encode(tall)), must(encode(bare)),
                            must(encode(flat))};
  kinds::Everything record;
  kinds::Tree tree;
  EXPECT_EQ(steady_allocations([&] {
              must(decode(bytes[0], record));
              must(decode(bytes[1], tree));
              EXPECT_TRUE(record == full && tree == tall);
              must(decode(bytes[2], record));
              must(decode(bytes[3], tree));
              EXPECT_TRUE(record == bare && tree == flat);
            }),
            0);
}

TEST(SteadyState, RefillingAValueAllocatesNothing) {
  Value trip(schema_for<fleet::Trip>());
  const std::string text(300, 'x');
  size_t round = 0;
  EXPECT_EQ(steady_allocations([&] {
              trip["note"] =
                  ++round % 2 == 0 ? std::optional<std::string_view>(text) : std::nullopt;
              trip["stops"].emplace();
              for (int i = 0; i < 20; ++i) trip["stops"].append()["zip"] = text;
              must(trip.status());
            }),
            0);
}

TEST(Generator, RefusesWhatItCannotName) {
  const auto generate = [](std::string_view text, const std::string& name,
                           std::string_view space = "") {
    const std::vector<codegen::SchemaFile> files = {{"stop.avsc", schema_for<fleet::Stop>()},
                                                    {name, must(Schema::parse(text))}};
    return codegen::generate(files, space);
  };
  const std::string_view fixed = R"({"type":"fixed","name":"F","size":1})";
  EXPECT_EQ(must(generate(fixed, "f.avsc", "a::b"))[1].name, "f.h");
  EXPECT_TRUE(fails_with(generate(fixed, "f.avsc", "a{}"), Code::invalid_setting, "namespace"));
  EXPECT_TRUE(fails_with(generate(fixed, "stop.json"), Code::invalid_setting, "stop.h"));
  EXPECT_TRUE(fails_with(generate(fixed, "f\".avsc"), Code::invalid_setting, "rename"));
  EXPECT_TRUE(fails_with(generate(R"("int")", "f.avsc"), Code::invalid_schema, "no record"));
  EXPECT_TRUE(fails_with(generate("[]", "f.avsc"), Code::invalid_schema, "no branches"));
}

}  // namespace
}  // namespace tenet::avro
