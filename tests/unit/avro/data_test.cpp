#include <random>
#include <sstream>

#include <tenet/avro/container.h>
#include <tenet/avro/json.h>
#include <tenet/avro/single_object.h>

#include "schemas.h"
#include "support/hex.h"

namespace tenet::avro {
namespace {

using test::from_hex;

const std::string sensor1 = record("plant.Sensor", field("serial", "'string'"));
const std::string sensor2 = record(
    "plant.Sensor", field("serial", "'string'") + "," + field("floor", "'int'", ",'default':-1"));

Result<std::string> binary_of(const std::string& type, const std::string& json,
                              JsonOptions options = {}) {
  std::string bytes;
  TENET_TRY(json_to_binary(schema_of(type), as_json(json), bytes, options));
  return bytes;
}

std::string json_of(const std::string& writer, const std::string& reader, const std::string& bytes,
                    JsonOptions options = {}) {
  std::string json;
  must(must(Decoder::create(schema_of(writer), schema_of(reader))).to_json(bytes, json, options));
  return json;
}

std::string reprinted(const std::string& type, const std::string& json, JsonOptions options = {}) {
  return json_of(type, type, must(binary_of(type, json, options)), options);
}

TEST(AvroData, OldAndNewReaders) {
  EXPECT_EQ(must(binary_of(sensor2, "{'serial':'S9','floor':12}")), from_hex("04 53 39 18"));
  EXPECT_EQ(json_of(sensor2, sensor1, from_hex("04 53 39 18")), as_json("{'serial':'S9'}"));
  EXPECT_EQ(json_of(sensor1, sensor2, from_hex("04 53 39")), as_json("{'serial':'S9','floor':-1}"));
  Value value;
  const Decoder decoder =
      must(Decoder::create(schema_of(record("plant.Sensor")), schema_of(sensor2)));
  EXPECT_TRUE(fails_with(decoder.decode("", value), Code::incompatible_schema,
                         "Field 'serial' of record 'plant.Sensor' is not in the writer's schema"));
}

TEST(AvroData, SingleObjects) {
  const std::string old_message = from_hex("c3 01 c5 c9 da 59 55 63 c6 d0 04 53 39");
  SingleObjectDecoder decoder(schema_of(sensor2));
  Value value;
  EXPECT_TRUE(
      fails_with(decoder.decode(old_message, value), Code::schema_not_found, "0xd0c6635559dac9c5"));
  must(decoder.add_writer(schema_of(sensor1)));
  must(decoder.decode(old_message, value));
  std::string message;
  must(encode_single_object(value, message));
  EXPECT_EQ(message, from_hex("c3 01 d9 d9 be 66 4f 40 d2 42 04 53 39 01"));
  EXPECT_TRUE(fails_with(decoder.decode(message.substr(0, 9), value), Code::invalid_data, "C3 01"));
  EXPECT_TRUE(fails_with(decoder.decode(message + "x", value), Code::invalid_data, "1 more byte"));
}

TEST(AvroData, BlocksMayBeSplitAndSized) {
  Value value(schema_of(array_of(map_of("'int'"))));
  must(decode(from_hex("02 01 06 02 61 02 02 02 62 04 00 03 04 00 00 02 00 00"), value));
  EXPECT_EQ(must(to_json(value)), as_json("[{'a':1,'b':2},{},{},{}]"));
}

// Every way of reading must refuse the bytes, in the same words.
void expect_refused(const std::string& type, const std::string& bytes, std::string_view words) {
  SCOPED_TRACE(type.substr(0, 200));
  const Decoder decoder(schema_of(record("Outer", field("f", type))));
  Value value;
  std::string out = "kept";
  EXPECT_TRUE(fails_with(decoder.decode(bytes, value), Code::invalid_data, words));
  EXPECT_TRUE(fails_with(decoder.to_json(bytes, out), Code::invalid_data, words));
  EXPECT_TRUE(fails_with(decoder.to_binary(bytes, out), Code::invalid_data, words));
  EXPECT_EQ(out, "kept");
}

TEST(AvroData, BadBytesAreErrorsThatNameTheField) {
  const std::string huge = from_hex("fe ff ff ff ff ff ff ff 7f");
  expect_refused("'long'", "", "Field 'f': the data ends too soon");
  expect_refused("'long'", std::string(11, '\xFF'), "'f': a number has more than 64 bits");
  expect_refused("'int'", from_hex("80 80 80 80 10"),
                 "'f': the number 2147483648 does not fit an int");
  expect_refused("'boolean'", "\2", "'f': the byte 2 is not a boolean");
  expect_refused("'string'", "\1", "'f': the length -1 is negative");
  expect_refused("'bytes'", huge, "'f': the data ends too soon for a length");
  expect_refused("['null','int']", "\4", "'f': the union has no branch 2");
  expect_refused("[]", from_hex("00"), "'f': the union has no branch 0");
  expect_refused(enumeration("E", "'A'"), "\1", "'f': the enum has no symbol -1");
  expect_refused(array_of("'int'"), huge, "'f': the data ends too soon for a count");
  expect_refused(array_of("'null'"), huge, "'f': too many values");
  expect_refused(array_of("'null'"), from_hex("80 80 80 01 02") + std::string(1 << 20, 0),
                 "too many values");
  expect_refused(array_of(record("Empty")),
                 list_of(50, [](const auto&) { return std::string("\x80\x80\x40"); }),
                 "too many values");
  expect_refused(array_of(map_of(sensor2)), from_hex("04 00 02 02 6b 02 53 80"),
                 "'f[1][\"k\"].floor': the data ends");
  expect_refused("['null','Outer']", std::string(100'000, '\2'), "nest more than 1000 deep");
}

TEST(AvroData, EmptyRecordsCannotMultiply) {
  std::string type = record("R0");
  for (int i = 1; i < 60; ++i) {
    type = record("R" + std::to_string(i),
                  field("a", type) + "," + field("b", "'R" + std::to_string(i - 1) + "'"));
  }
  Value value;
  std::string json;
  EXPECT_TRUE(
      fails_with(Decoder(schema_of(type)).decode("", value), Code::invalid_data, "many values"));
  EXPECT_TRUE(
      fails_with(binary_to_json(schema_of(type), "", json), Code::invalid_data, "many values"));
}

TEST(AvroJson, IsSpelledAsJavaSpellsIt) {
  EXPECT_EQ(reprinted(array_of("'double'"),
                      "[1,-0.0,0.001,1e-4,1e7,1234567.5,100000000000000000000,'NaN','-INF']"),
            as_json("[1.0,-0.0,0.001,1.0E-4,1.0E7,1234567.5,1.0E20,'NaN','-Infinity']"));
  EXPECT_EQ(reprinted("'float'", "0.1"), "0.1");
  EXPECT_EQ(reprinted("'int'", "\xEF\xBB\xBF 1.0\r\n"), "1");
  EXPECT_EQ(must(binary_of("'bytes'", "'\\u0000\u00ff'")), from_hex("04 00 ff"));
  EXPECT_EQ(reprinted("'bytes'", "'\\u001f\u00ff\\n'"), as_json("'\\u001F\u00ff\\n'"));
  EXPECT_EQ(json_of("'string'", "'string'", from_hex("08 61 ff c3 a9")),
            as_json("'a\uFFFD\u00e9'"));
}

TEST(AvroJson, TakesAnyOrderAliasesAndDefaults) {
  const std::string type =
      record("R", field("a", "'int'", ",'aliases':['old']") + "," + field("b", "'int'") + "," +
                      field("c", "['string','null']", ",'default':'x'"));
  EXPECT_EQ(reprinted(type, "{'b':2,'old':1}"), as_json("{'a':1,'b':2,'c':{'string':'x'}}"));
  const auto refuses = [&](const std::string& json, std::string_view words) {
    return fails_with(binary_of(type, json), Code::invalid_data, words);
  };
  EXPECT_TRUE(refuses("{'a':1}", "'b': it is missing"));
  EXPECT_TRUE(refuses("{'a':1,'bb':2}", "has no field 'bb', and its field 'b' is missing"));
  EXPECT_TRUE(refuses("{'a':1,'old':1,'b':2}", "'old' is given twice"));
  EXPECT_TRUE(refuses("{'a':1.5,'b':2}", "'a': expected int, got 1.5"));
  EXPECT_TRUE(refuses("{'a':2147483648,'b':2}", "'a': expected int"));
  EXPECT_TRUE(refuses("{'a':1,'b':2,'c':'hi'}",
                      "'c': a union's value must name its branch, as in {\"string\":...}"));
  EXPECT_TRUE(refuses("{'a':1,'b':2,'c':{'text':'hi'}}", "'c': unknown union branch 'text'"));
  EXPECT_TRUE(refuses("{\u201Ca\u201D:1}", "typographic"));
  EXPECT_TRUE(refuses("{'a':1,'b':2} 3", "column"));
  EXPECT_TRUE(refuses("", "JSON"));
  EXPECT_TRUE(refuses(std::string(100'000, '['), ""));
  EXPECT_TRUE(fails_with(binary_of("'bytes'", "'\u0100'"), Code::invalid_data, "U+00FF"));
  EXPECT_FALSE(binary_of("'long'", "9223372036854775808"));
  EXPECT_FALSE(binary_of("'long'", "-9223372036854775809"));
  EXPECT_FALSE(binary_of("'float'", "1e39"));
}

TEST(AvroJson, AnIntegerHasNoFractionHoweverSmall) {
  const std::string longs = "{'type':'array','items':'long'}";
  EXPECT_EQ(reprinted(longs, "[1.0,-0.0,0e-400,1200e-2,1.25E+2,0.001e3]"), "[1,0,0,12,125,1]");
  for (const std::string number : {"1e-400", "-1e-400", "1.00000000000000000001",
                                   "4503599627370496.5", "10000000000000000000001e-22"}) {
    EXPECT_TRUE(fails_with(binary_of(longs, "[7.0," + number + "]"), Code::invalid_data,
                           "expected long, got " + number));
  }
  const std::string mixed = record(
      "R", field("s", "'string'") + "," + field("n", "'long'") + "," + field("x", "'double'"));
  EXPECT_TRUE(binary_of(mixed, R"({'s':'\' 2.00000000000000000001','n':2.0,'x':1e-400})"));
}

TEST(AvroJson, EachNumberIsJudgedByItsOwnSpelling) {
  const std::string pair = record("R", field("n", "'long'") + "," + field("x", "'double'"));
  const std::string zeros = must(binary_of(pair, "{'n':0,'x':0}"));
  EXPECT_EQ(must(binary_of(pair, "{'n':0.0,'x':1e-400}")), zeros);
  EXPECT_EQ(must(binary_of(pair, "{'x':1e-400,'n':-0.0}")), zeros);
  const std::string pairs = "{'type':'array','items':" + pair + "}";
  const std::string first = "[{'x':123456789012345678901,'n':1.0},{'x':1.00000000000000000001,";
  EXPECT_TRUE(binary_of(pairs, first + "'n':1.0}]"));
  EXPECT_TRUE(fails_with(binary_of(pairs, first + "'n':1.00000000000000000002}]"),
                         Code::invalid_data, "expected long, got 1.00000000000000000002"));
}

TEST(AvroJson, OfAMapsEntriesWithOneKeyTheLastIsPrinted) {
  const Schema maps = schema_of("{'type':'map','values':{'type':'map','values':'int'}}");
  // a: {x: 1, x: 2}, b: {x: 3, y: 4, x: 5, x: 6}, and in a second block a: {a: 7}.
  const std::string bytes = from_hex(
      "04 02 61 04 02 78 02 02 78 04 00 02 62 08 02 78 06 02 79 08 02 78 0a 02 78 0c 00 "
      "02 02 61 02 02 61 0e 00 00");
  std::string json = "before ";
  must(binary_to_json(maps, bytes, json));
  EXPECT_EQ(json, R"(before {"b":{"y":4,"x":6},"a":{"a":7}})");
}

TEST(AvroJson, AMapTakesEachKeyOnce) {
  const std::string maps = "{'type':'map','values':{'type':'map','values':'double'}}";
  EXPECT_TRUE(binary_of(maps, "{'a':{'a':1,'b':123456789012345678901},'b':{'a':1}}"));
  for (const char* json : {"{'a':{},'b':{'c':1},'a':{}}", R"({'b':{'a':1,'\u0061':2}})",
                           "{'b':{'a':123456789012345678901,'a':2}}"}) {
    EXPECT_TRUE(fails_with(binary_of(maps, json), Code::invalid_data, "key 'a' is given twice"));
  }
}

TEST(AvroJson, UnionsCanBeBare) {
  const std::string type =
      "['null','int'," + array_of("['double'," + sensor1 + "," + map_of("'int'") + "]") + "]";
  const std::string bare = "[1.5,{'serial':'S'},{'k':1}]";
  EXPECT_EQ(reprinted(type, bare, {JsonOptions::Unions::bare}), as_json(bare));
  EXPECT_EQ(reprinted(type, "{'array':[{'double':1}]}", {JsonOptions::Unions::bare_at_top}),
            as_json("[{'double':1.0}]"));
}

std::string file_of(Compression compression, int records, const std::string& serial = "S") {
  std::ostringstream file;
  ContainerWriter writer = must(
      ContainerWriter::create(file, schema_of(sensor2), {compression, 1000, {{"by", "test"}}}));
  for (int i = 0; i < records; ++i) {
    must(writer.append_json(
        as_json("{'serial':'" + serial + "','floor':" + std::to_string(i) + "}")));
    EXPECT_FALSE(writer.append_json(as_json("{'serial':'S','floor':'bad'}")));
  }
  EXPECT_TRUE(fails_with(writer.append(Value()), Code::incompatible_schema, "plant.Sensor"));
  must(writer.flush());
  return file.str();
}

Result<int> count_records(const std::string& bytes, const ReadOptions& options = {}) {
  std::istringstream file(bytes);
  TENET_ASSIGN(ContainerReader reader, ContainerReader::open(file, options));
  Value value;
  for (int count = 0;; ++count) {
    TENET_ASSIGN(const bool found, reader.next(value));
    if (!found) return count;
  }
}

class AvroContainer : public testing::TestWithParam<Compression> {};
INSTANTIATE_TEST_SUITE_P(Codecs, AvroContainer,
                         testing::Values(Compression::null, Compression::deflate,
                                         Compression::snappy, Compression::zstandard));

TEST_P(AvroContainer, ReadsWhatItWrote) {
  std::istringstream file(file_of(GetParam(), 1000));
  ContainerReader reader = must(ContainerReader::open(file));
  EXPECT_EQ(reader.compression(), GetParam());
  EXPECT_EQ(reader.metadata().at("by"), "test");
  Value value;
  for (int i = 0; i < 999; ++i) {
    ASSERT_TRUE(must(reader.next(value)));
    ASSERT_EQ(must(value["floor"].get<int>()), i);
  }
  must(reader.read_as(schema_of(sensor1)));
  std::string json;
  EXPECT_TRUE(must(reader.next_json(json)));
  EXPECT_EQ(json, as_json("{'serial':'S'}"));
  EXPECT_FALSE(must(reader.next(value)));
  EXPECT_EQ(must(count_records(file_of(GetParam(), 0))), 0);
}

TEST_P(AvroContainer, ABlockMayNotExpandPastTheLimit) {
  constexpr size_t block_bytes = 1 << 17;  // Where a step of decompression ends, too.
  const std::string file = file_of(GetParam(), 1, std::string(block_bytes - 4, 'z'));
  EXPECT_EQ(must(count_records(file, {block_bytes})), 1);
  EXPECT_TRUE(
      fails_with(count_records(file, {block_bytes - 1}), Code::invalid_data, "max-block-bytes"));
}

TEST_P(AvroContainer, DamageIsNeverMistakenForFewerRecords) {
  const std::string file = file_of(GetParam(), 20);
  const size_t header_bytes = file_of(GetParam(), 0).size();
  for (size_t size = 0; size < file.size(); ++size) {
    EXPECT_EQ(count_records(file.substr(0, size)).has_value(), size == header_bytes) << size;
  }
  std::mt19937 random(1);
  for (int round = 0; round < 300; ++round) {
    std::string damaged = file;
    damaged[header_bytes + random() % (file.size() - header_bytes)] = static_cast<char>(random());
    EXPECT_EQ(count_records(damaged).value_or(20), 20) << round;
  }
}

}  // namespace
}  // namespace tenet::avro
