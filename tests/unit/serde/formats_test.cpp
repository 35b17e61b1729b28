// What is particular to JSON Schema and to Protobuf.
#include <random>

#include <google/protobuf/api.pb.h>
#include <google/protobuf/descriptor.pb.h>
#include <google/protobuf/timestamp.pb.h>
#include <tenet/serde/json.h>
#include <tenet/serde/protobuf.h>

#include "json/parse.h"
#include "json/writer.h"
#include "jsonschema/validator.h"
#include "registry.h"

namespace tenet::test {
namespace {

using namespace serde;
namespace gp = google::protobuf;
using JsonRecords = WithRegistry;
using ProtobufRecords = WithRegistry;

TEST_F(JsonRecords, AreValidatedBothWays) {
  const auto serializer = must(JsonSerializer::create(setup(), load));
  const auto deserializer = must(JsonDeserializer::create(setup()));
  const std::string text = R"({ "load_id": "L 1", "pallets": 3.0 })";
  std::string bytes;
  EXPECT_EQ(must(serializer.serialize("t", "\xEF\xBB\xBF" + text, bytes)), with_id(1) + text);
  EXPECT_EQ(must(client().schema_by_id(1)).content.attributes.format, Format::json);
  std::string_view json;
  must(deserializer.deserialize({"t", bytes}, json));
  EXPECT_EQ(json, text);
  EXPECT_EQ(must(receive(setup(), bytes)), R"({"load_id":"L 1","pallets":3.0})");

  const std::string unfit = R"({"load_id":"","pallets":"x"})";
  EXPECT_TRUE(fails_with(serializer.serialize("t", R"({"origin":"x"})", bytes), Code::invalid_data,
                         "load_id"));
  EXPECT_TRUE(fails_with(serializer.serialize("t", "{", bytes), Code::invalid_data, "column"));
  EXPECT_TRUE(fails_with(serializer.serialize("t", std::string(100'000, '['), bytes),
                         Code::invalid_data, "nesting"));
  EXPECT_EQ(bytes, with_id(1) + text);
  EXPECT_TRUE(fails_with(deserializer.deserialize({"t", with_id(1) + unfit}, json),
                         Code::invalid_data, "/pallets"));

  const serde::Setup lax = setup({{"json.fail.invalid.schema", "false"}});
  EXPECT_EQ(must(receive(lax, must(send(lax, json_schema(load), unfit)))), unfit);
  EXPECT_FALSE(send(lax, json_schema(load), "{"));
  EXPECT_TRUE(
      fails_with(deserializer.deserialize({"t", with_id(add("a", avro_schema(sensor1)))}, json),
                 Code::invalid_schema, "AVRO"));
}

TEST_F(JsonRecords, FollowReferencesAndNeedNoSchemaOfTheirOwn) {
  add("load", json_schema(load));
  add("t-value", json_schema(R"({"items":{"$ref":"load.json"}})", {{"load.json", "load", 1}}));
  EXPECT_TRUE(fails_with(JsonSerializer::create(setup()), Code::invalid_setting));
  const auto serializer = must(JsonSerializer::create(setup({{"use.latest.version", "true"}})));
  std::string out;
  EXPECT_TRUE(serializer.serialize("t", R"([{"load_id":""}])", out));
  EXPECT_TRUE(fails_with(serializer.serialize("t", R"([{"load_id":1}])", out), Code::invalid_data,
                         "/0/load_id"));
}

std::string random_json(std::mt19937& random, int depth) {
  constexpr std::array scalars = {"0",
                                  "-0",
                                  "1",
                                  "1.0",
                                  "0.1",
                                  "0.3",
                                  "1e2",
                                  "1e-400",
                                  "1e400",
                                  "1.0000000000000000001",
                                  "1e23",
                                  "9007199254740993",
                                  "9007199254740993.0",
                                  "18446744073709551615",
                                  "18446744073709551616",
                                  "null",
                                  "true",
                                  R"("a")",
                                  R"("\u0061")",
                                  R"("é\u0000")",
                                  R"("\ud800")"};
  constexpr std::array names = {R"("a":)", R"("b":)", R"("\u0061":)", R"("a long name":)"};
  const unsigned kind = depth == 0 ? 0 : random() % 3;
  if (kind == 0) return scalars.at(random() % scalars.size());
  std::string text;
  for (unsigned left = random() % 4; left > 0; --left) {
    if (kind == 1) text += names.at(random() % names.size());
    text += random_json(random, depth - 1) + (left > 1 ? "," : "");
  }
  return kind == 1 ? "{" + text + "}" : "[" + text + "]";
}

TEST(JsonValidation, OfTextAgreesWithThatOfExactValues) {
  for (const char* text :
       {R"({"type":"integer"})", R"({"maximum":1})", R"({"exclusiveMinimum":0})",
        R"({"maximum":9007199254740992})", R"({"multipleOf":0.1})", R"({"uniqueItems":true})",
        R"({"enum":[1,0.1,"a",100000000000000000000000,{"a":0},[]]})", R"({"required":["a","b"]})",
        R"({"minProperties":2})", R"({"not":{"properties":{"a":{"type":"number"}}}})",
        R"({"propertyNames":{"maxLength":1},"items":{"$ref":"#"},"maxLength":1})"}) {
    const auto schema = must(jsonschema::parse({text}, {}));
    const auto validator = must(Validator::create({json_schema(text)}));
    for (unsigned seed = 0; seed < 1500; ++seed) {
      std::mt19937 random(seed);
      const std::string json = random_json(random, 2);
      Budget budget(1'000'000);
      const auto value = json::parse(json);
      ASSERT_EQ(validator.validate(json).has_value(),
                value && !must(validate(schema, *value, budget)))
          << "seed " << seed << ": " << json << " against " << text;
    }
  }
}

TEST_F(ProtobufRecords, UseTheStandardJsonMapping) {
  const std::string bytes = must(send(setup(), proto_schema(tick), R"({"id":"a"})"));
  EXPECT_EQ(bytes, with_id(1, "00 0a 01 61"));
  EXPECT_EQ(must(receive(setup(), bytes)), R"({"id":"a","n":0})");

  const auto timed = proto_schema(R"(syntax = "proto3"; import "google/protobuf/timestamp.proto";
      message Timed { google.protobuf.Timestamp sent_at = 1; map<string, int64> counts = 2; })");
  const std::string json = R"({"sentAt":"2020-01-02T03:04:05Z","counts":{"a":"1"}})";
  const std::string other = must(send(setup(), timed, json, "u"));
  EXPECT_EQ(must(receive(setup(), other)), json);
  EXPECT_NE(must(receive(setup({{"preserve.json.field.name", "true"}}), other)).find("sent_at"),
            std::string::npos);

  const auto validator = must(Validator::create({proto_schema(tick)}));
  EXPECT_TRUE(fails_with(validator.validate(R"({"n":"x"})"), Code::invalid_data, "n"));
  EXPECT_TRUE(fails_with(validator.validate(R"({"typo":1})"), Code::invalid_data, "typo"));
  EXPECT_TRUE(fails_with(validator.validate("{n:1}"), Code::invalid_data, "column"));
}

TEST(ProtobufText, ThatWouldBeAlteredIsRefused) {
  const auto validator = must(Validator::create({proto_schema(R"(syntax = "proto3";
      import "google/protobuf/struct.proto"; import "google/protobuf/wrappers.proto";
      message M { int64 l = 1; repeated int32 r = 2; bool is_on = 3; map<string, int32> m = 4;
        M next = 5; repeated google.protobuf.Value any = 6; google.protobuf.BoolValue w = 7; })")}));
  for (const auto& [json, place] : {std::pair(R"({"l":9007199254740993.0})", "/l"),
                                    {R"({"r":[[1],[2]]})", "/r/0"},
                                    {R"({"next":{"r":[1,null]}})", "/next/r/1"},
                                    {R"({"r":5})", "/r"},
                                    {R"({"l":[5]})", "/l"},
                                    {R"({"m":{"a":null}})", "/m/a"},
                                    {R"({"isOn":"yes"})", "/isOn"},
                                    {R"({"w":"yes"})", "/w"},
                                    {R"({"isOn":true,"is_on":false})", "twice"},
                                    {R"({"l":1,"l":2})", "twice"}}) {
    EXPECT_TRUE(fails_with(validator.validate(json), Code::invalid_data, place)) << json;
  }
  must(validator.validate(
      R"({"l":9007199254740993,"r":null,"m":{"\":":1e2},"any":[null,{"a":[null]}],"w":true})"));
}

TEST_F(ProtobufRecords, AJsonNameComesBeforeAnotherFieldsOwn) {
  const auto schema = proto_schema(R"(syntax = "proto3"; message M { repeated N all = 1; }
      message N { string a = 1 [json_name = "b"]; int32 b = 2 [json_name = "c"]; })");
  const std::string json = R"({"all":[{"b":"x","c":2}]})";
  // With a fraction, it is libprotobuf that converts the record.
  for (const char* item : {R"({"b":"x","c":2})", R"({"c":2,"a":"x"})", R"({"b":"x","c":2.0})"}) {
    const std::string bytes = must(send(setup(), schema, fmt::format(R"({{"all":[{}]}})", item)));
    EXPECT_EQ(bytes, with_id(1, "00 0a 05 0a 01 78 10 02")) << item;
    EXPECT_EQ(must(receive(setup(), bytes)), json);
  }
  EXPECT_TRUE(fails_with(send(setup(), schema, R"({"all":[{"a":"x","b":"y"}]})"),
                         Code::invalid_data, "/all/0/b is given twice"));
}

TEST_F(ProtobufRecords, GroupsAndExtensionsNeverVanish) {
  const auto schema = proto_schema(R"(syntax = "proto2"; extend M { optional int32 ex = 100; }
      message M { optional group G = 3 { optional int32 z = 4; } extensions 100 to 200; })");
  EXPECT_EQ(must(send(setup(), schema, R"({"g":{"z":7}})")), with_id(1, "00 1b 20 07 1c"));
  EXPECT_EQ(must(receive(setup(), with_id(1, "00 1b 20 07 1c"))), R"({"g":{"z":7}})");
  EXPECT_EQ(must(receive(setup(), with_id(1, "00 a0 06 07"))), R"({"[ex]":7})");
}

TEST_F(ProtobufRecords, PrintWhatOnlyBytesCanSay) {
  add("t-value", proto_schema(R"(syntax = "proto2"; import "google/protobuf/timestamp.proto";
      message M { oneof o { E e = 1; string s = 2; google.protobuf.Timestamp at = 3; } }
      message N { map<int32, bool> m = 1; repeated E all = 2; optional int32 n = 3 [default = 9]; }
      enum E { ZERO = 0; })"));
  const auto printed = [&](const char* body) { return receive(setup(), with_id(1, body)); };
  EXPECT_EQ(must(printed("00 08 05")), R"({"e":5})");
  EXPECT_EQ(must(printed("02 02 0a 04 08 01 10 00 0a 04 08 01 10 01 0a 00 10 00 10 07")),
            R"({"m":{"0":false,"1":true},"all":["ZERO",7],"n":9})");
  EXPECT_TRUE(fails_with(printed("00 12 01 ff"), Code::invalid_data, "M.s is not UTF-8"));
  EXPECT_TRUE(
      fails_with(printed("00 1a 07 08 ff ff ff ff ff 7f"), Code::invalid_data, "JSON form"));
}

TEST_F(ProtobufRecords, AnAnyShowsWhatItHolds) {
  const auto schema = proto_schema(R"(syntax = "proto3"; import "google/protobuf/any.proto";
      import "google/protobuf/duration.proto";
      message M { repeated google.protobuf.Any all = 1; int32 n = 2; })");
  const std::string json =
      R"({"all":[{},{"@type":"type.googleapis.com/M","all":[],"n":1},)"
      R"({"@type":"type.googleapis.com/google.protobuf.Duration","value":"1.500s"}],"n":0})";
  EXPECT_EQ(must(receive(setup(), must(send(setup(), schema, json)))), json);
  EXPECT_EQ(must(receive(setup(), with_id(1, "00 0a 05 0a 03 61 2f 58"))),
            R"({"all":[{"@type":"a/X"}],"n":0})");
  EXPECT_TRUE(fails_with(receive(setup(), with_id(1, "00 0a 09 0a 03 61 2f 58 12 02 08 01")),
                         Code::invalid_data, "'a/X'"));
}

TEST_F(ProtobufRecords, ATypeWithAWellKnownNameMayHaveOtherFields) {
  add("own", proto_schema(R"(syntax = "proto3"; package google.protobuf;
      message Int32Value {} message Any { int32 n = 1; } message BoolValue { BoolValue v = 1; })"));
  const auto schema = proto_schema(R"(syntax = "proto3"; import "google/protobuf/wrappers.proto";
      message M { google.protobuf.Int32Value a = 1; google.protobuf.Any b = 2;
        google.protobuf.BoolValue c = 3; })",
                                   {{"google/protobuf/wrappers.proto", "own", 1}});
  const int32_t id = add("t-value", schema);
  EXPECT_EQ(must(receive(setup(), with_id(id, "00 0a 00"))), R"({"a":null})");
  EXPECT_TRUE(fails_with(receive(setup(), with_id(id, "00 12 00")), Code::invalid_data, "Any"));
  EXPECT_TRUE(fails_with(receive(setup(), with_id(id, "00 1a 00")), Code::invalid_data, "deeply"));
}

TEST_F(ProtobufRecords, EachMessageOfAFileFollowsItsOwnSubject) {
  const std::string a = R"(syntax = "proto3"; message A {} )";
  const int32_t id = add("A", proto_schema(a + "message B {}"));
  add("B", proto_schema(a + "message B { int32 n = 1; }"));
  const auto deserializer = must(TextDeserializer::create(
      setup({{"subject.name.strategy", "record"}, {"use.latest.version", "true"}})));
  std::string json;
  for (const char* indexes : {"00", "02 02", "00", "02 02"}) {
    must(deserializer.deserialize({"t", with_id(id, indexes)}, json));
  }
  EXPECT_EQ(json, R"({}{"n":0}{}{"n":0})");
}

TEST_F(ProtobufRecords, IndexesNameTheMessage) {
  const auto file = proto_schema(R"(syntax = "proto3"; package p;
      message A { map<string, string> m = 1; message X {} enum E { Z = 0; } message Y {} message W {} }
      message B { message C { int32 n = 1; } })");
  for (const auto& [name, indexes] :
       {std::pair("p.A", "00"), {"p.B", "02 02"}, {"p.B.C", "04 02 00"}, {"p.A.W", "04 00 04"}}) {
    std::string bytes;
    must(must(TextSerializer::create(setup(), {file, name})).serialize("t", "{}", bytes));
    EXPECT_EQ(bytes, with_id(1, indexes));
    DynamicMessage message;
    must(must(ProtobufDeserializer::create(setup())).deserialize({"t", bytes}, message));
    EXPECT_EQ(message->GetTypeName(), name);
  }
  EXPECT_FALSE(TextSerializer::create(setup(), {file, "p.None"}));
  for (const char* damaged : {"", "02", "01", "02 04", "fe ff ff ff 0f 00 00 00 00", "00 0a 7f"}) {
    EXPECT_TRUE(fails_with(receive(setup(), with_id(1, damaged)), Code::invalid_data)) << damaged;
  }
}

TEST_F(ProtobufRecords, ADynamicMessageIsReusedOnlyIfUnsharedAndTakesTheReadersType) {
  const std::string bytes = must(send(setup(), proto_schema(tick), R"({"id":"a","n":2})"));
  const auto older =
      proto_schema(R"(syntax = "proto3"; message Other {} message Tick { string id = 1; })");
  const auto deserializer = must(ProtobufDeserializer::create(setup(), older));
  DynamicMessage message;
  must(deserializer.deserialize({"t", bytes}, message));
  EXPECT_EQ(message->GetDescriptor()->field_count(), 1);
  const gp::Message* first = message.get();
  must(deserializer.deserialize({"t", bytes}, message));
  EXPECT_EQ(message.get(), first);
  const DynamicMessage kept = message;
  must(deserializer.deserialize({"t", bytes}, message));
  EXPECT_NE(message, kept);
}

TEST_F(ProtobufRecords, GeneratedMessagesRoundTrip) {
  gp::Method method;
  method.set_name("m");
  gp::Method copy;
  gp::Timestamp other;
  const auto deserializer = must(ProtobufDeserializer::create(setup()));
  for (const char* framing : {"prefix", "header"}) {
    const auto serializer =
        must(ProtobufSerializer::create(setup({{"schema.id.serializer", framing}})));
    std::string bytes;
    SchemaHeader header;
    const Payload payload = must(serializer.serialize("t", method, bytes, &header));
    EXPECT_EQ(bytes, header.name.empty() ? with_id(1, "02 02 0a 01 6d") : from_hex("0a 01 6d"));
    EXPECT_TRUE(header.name.empty() || header.value.substr(17) == "\x02\x02");
    const std::array headers = {Header{header.name, header.value}};
    copy.Clear();
    must(deserializer.deserialize({"t", payload, headers}, copy));
    EXPECT_EQ(copy.name(), "m");
    EXPECT_TRUE(fails_with(deserializer.deserialize({"t", payload, headers}, other),
                           Code::incompatible_schema, "google.protobuf.Method"));
  }
  EXPECT_EQ(must(client().subjects()), std::vector<std::string>{"t-value"});

  std::string bytes;
  const auto all = must(ProtobufSerializer::create(
      setup({{"skip.known.types", "false"}, {"reference.subject.name.strategy", "qualified"}})));
  EXPECT_EQ(must(receive(setup(), *must(all.serialize("u", method, bytes)))).substr(0, 11),
            R"({"name":"m")");
  EXPECT_TRUE(client().versions("google.protobuf.any"));
  method.add_options()->set_name("\xFF");
  EXPECT_TRUE(fails_with(all.serialize("u", method, bytes), Code::invalid_data, "UTF-8"));
  EXPECT_TRUE(fails_with(all.serialize("v", gp::UninterpretedOption::NamePart(), bytes),
                         Code::invalid_data, "name_part"));
}

TEST_F(ProtobufRecords, ImportsBecomeReferences) {
  add("base", proto_schema(R"(syntax = "proto3"; message Base { int32 n = 1; })"));
  add("middle",
      proto_schema(R"(syntax = "proto3"; import "x/base.proto"; message Middle { Base b = 1; })",
                   {{"x/base.proto", "base", 1}}));
  const auto top =
      proto_schema(R"(syntax = "proto3"; import "x/middle.proto"; import "x/base.proto";
      message Top { Middle m = 1; Base b = 2; })",
                   {{"x/middle.proto", "middle", 1}, {"x/base.proto", "base", 1}});
  const std::string json = R"({"m":{"b":{"n":1}},"b":{"n":2}})";
  DynamicMessage message;
  must(must(ProtobufDeserializer::create(setup()))
           .deserialize({"t", must(send(setup(), top, json))}, message));

  const auto sent = [&](const serde::Setup& how, const char* topic) -> Result<std::string> {
    std::string bytes;
    TENET_TRY(must(ProtobufSerializer::create(how)).serialize(topic, *message, bytes));
    return receive(how, bytes, topic);
  };
  EXPECT_EQ(must(sent(setup({{"use.latest.version", "true"}}), "t")), json);
  EXPECT_TRUE(fails_with(sent(setup({{"auto.register.schemas", "false"}}), "u"),
                         Code::subject_not_found, "x/base.proto"));
  EXPECT_EQ(must(sent(setup(), "u")), json);
  EXPECT_EQ(must(sent(setup({{"auto.register.schemas", "false"}}), "u")), json);
  EXPECT_EQ(must(sent({.provider = must(memory_provider())}, "u")), json);
  EXPECT_EQ(must(client().schema_by_version("u-value", 1)).content.attributes.references,
            (std::vector<Reference>{{"x/middle.proto", "x/middle.proto", 1},
                                    {"x/base.proto", "x/base.proto", 1}}));
}

TEST_F(ProtobufRecords, AndJsonRecordsAllocateNothingInTheSteadyState) {
  const serde::Setup how = setup({{"schema.id.serializer", "header"}});
  const auto json_out = must(JsonSerializer::create(how, load));
  const auto json_in = must(JsonDeserializer::create(how));
  const auto proto_out = must(ProtobufSerializer::create(how));
  const auto proto_in = must(ProtobufDeserializer::create(how));
  gp::Timestamp time;
  time.set_seconds(7);
  std::string bytes;
  std::string_view json;
  SchemaHeader header;
  size_t before = 0;
  for (int round = 0; round < 10; ++round) {
    if (round == 1) before = allocations();
    bytes.clear();
    Payload payload =
        must(json_out.serialize("j", R"({"load_id":"L1","pallets":3})", bytes, &header));
    must(json_in.deserialize({"j", payload, std::array{Header{header.name, header.value}}}, json));
    payload = must(proto_out.serialize("p", time, bytes, &header));
    const std::array headers = {Header{header.name, header.value}};
    must(proto_in.deserialize({"p", payload, headers}, time));
  }
  EXPECT_EQ(allocations(), before);
}

}  // namespace
}  // namespace tenet::test
