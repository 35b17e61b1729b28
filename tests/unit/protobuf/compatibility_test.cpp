#include "schemas.h"

namespace tenet::protobuf {
namespace {

std::string problems(const Schema& writer, const Schema& reader) {
  Budget budget(Limits().check_steps);
  std::string text;
  for (const auto& found : must(check(reader, writer, {}, budget))) {
    text += (text.empty() ? "" : ", ") + found.kind + " " + found.path;
  }
  return text;
}

// The bodies of an old and a new message M, and what the new one cannot read.
struct Change {
  std::string before;
  std::string after;
  std::string expected;
};

void expect_all(const std::string& syntax, const std::vector<Change>& changes) {
  const auto schema = [&](const std::string& body) {
    return must(
        strict(syntax + "message M {" + body + "} message A {} message B {} enum E { Z = 0; }"));
  };
  for (const auto& [before, after, expected] : changes) {
    EXPECT_EQ(problems(schema(before), schema(after)), expected) << before << " to " << after;
  }
}

TEST(ProtobufCompatibility, ComparesFieldsByNumber) {
  expect_all(
      proto3,
      {{"int32 a = 1; bool b = 2;", "E renamed = 1; string c = 3;", ""},
       {"string a = 1; A b = 2;", "repeated bytes a = 1; repeated .A b = 2;", ""},
       {"int32 a = 1;", "repeated int32 a = 1;", ""},
       {"int32 a = 1;", "sint32 a = 1;", "FIELD_SCALAR_KIND_CHANGED #/M/1"},
       {"A a = 1;", "bytes a = 1;", "FIELD_KIND_CHANGED #/M/1"},
       {"A a = 1;", "B a = 1;", "FIELD_NAMED_TYPE_CHANGED #/M/1"},
       {"optional E a = 1;", "repeated E a = 1;", "FIELD_NUMERIC_LABEL_CHANGED #/M/1"},
       {"message N {}", "", "MESSAGE_REMOVED #/M/N"},
       {"map<int32, A> a = 1;", "map<string, A> a = 1;", "FIELD_SCALAR_KIND_CHANGED #/M/1"},
       {"map<int32, A> a = 1;", "map<int32, B> a = 1;", "FIELD_NAMED_TYPE_CHANGED #/M/1"},
       {"repeated P a = 1; message P { option map_entry = true; int32 key = 1; A value = 2; }",
        "map<int64, A> a = 1;", ""}});
  expect_all(proto2, {{"", "required A a = 1;", "REQUIRED_FIELD_ADDED #/M/1"},
                      {"required A a = 1;", "", "REQUIRED_FIELD_REMOVED #/M/1"},
                      {"required A a = 1;", "optional A a = 1;", ""}});
}

TEST(ProtobufCompatibility, FollowsMembersAcrossOneofs) {
  const std::string pair = "oneof o { A a = 1; B b = 2; }";
  expect_all(
      proto3,
      {{pair, "", ""},
       {pair, "oneof o { A a = 1; } B b = 2;", ""},
       {"A a = 1;", pair, ""},
       {pair, "oneof renamed { A a = 1; }", "ONEOF_FIELD_REMOVED #/M/o/2"},
       {"A a = 1; B b = 2;", pair, "MULTIPLE_FIELDS_MOVED_TO_ONEOF #/M/o"},
       {"oneof o { A a = 1; } B b = 2;", pair, "FIELD_MOVED_TO_EXISTING_ONEOF #/M/o"},
       {"oneof x { A a = 1; } oneof y { B b = 2; }", pair, "FIELD_MOVED_TO_EXISTING_ONEOF #/M/o"},
       {"bool a = 1;", pair, "FIELD_KIND_CHANGED #/M/o/1"}});
}

TEST(ProtobufCompatibility, RefusesLossesThatConfluentAccepts) {
  expect_all(proto3, {{"repeated E a = 1;", "E a = 1;", "REPEATED_FIELD_MADE_SINGULAR #/M/1"},
                      {"repeated string a = 1;", "string a = 1;", ""}});
  const std::string group = "optional group G = 1 { optional int32 a = 2; }";
  expect_all(proto2,
             {{"optional string a = 1;", "required string a = 1;", "FIELD_MADE_REQUIRED #/M/1"},
              {"required int32 a = 1;", "required E a = 1;", "REQUIRED_ENUM_NARROWED #/M/1"},
              {"required bool a = 1;", "required E a = 1;", "REQUIRED_ENUM_NARROWED #/M/1"},
              {"required E a = 1;", "required F a = 1; enum F { X = 0; Y = 1; }", ""},
              {"optional int32 a = 1;", "optional E a = 1;", ""},
              {group, "", ""},
              {group, "optional group H = 1 { optional int64 a = 2; }", ""},
              {group, "optional A a = 1;", "FIELD_KIND_CHANGED #/M/1"},
              {group, "optional group G = 1 { optional float a = 2; }",
               "FIELD_SCALAR_KIND_CHANGED #/M/G/2, FIELD_NAMED_TYPE_CHANGED #/M/1"},
              {"extend A { optional int32 x = 7; }", "extend A { optional string x = 7; }",
               "FIELD_SCALAR_KIND_CHANGED #/A/7"}});
}

// M holds an imported T0, which holds a T1, and so on. The last holds T0 again, and a `type`.
Schema chain(int length, std::string_view type) {
  std::string imported = proto3;
  for (int i = 0; i < length; ++i) {
    imported += fmt::format("message T{0} {{ T{1} a = 1; T{1} b = 2; }}", i, i + 1);
  }
  imported += fmt::format("message T{} {{ T0 a = 1; {} b = 2; }}", length, type);
  return must(strict(proto3 + "import 't.proto'; message M { T0 t = 1; }",
                     {{{"t.proto", "t", 1}, imported}}));
}

TEST(ProtobufCompatibility, ComparesImportedMessagesOnceHoweverDeep) {
  EXPECT_EQ(problems(chain(0, "int32"), chain(0, "float")),
            "FIELD_SCALAR_KIND_CHANGED #/T0/2, FIELD_NAMED_TYPE_CHANGED #/M/1");
  const Schema old = chain(20'000, "int32");
  EXPECT_EQ(problems(old, chain(20'000, "int64")), "");
  Budget ample(Limits().check_steps);
  EXPECT_EQ(must(check(chain(20'000, "float"), old, {}, ample)).size(), max_incompatibilities);
  Budget scant(1000);
  EXPECT_TRUE(refused(check(chain(500, "int32"), old, {}, scant), "max-check-steps"));
}

TEST(ProtobufCompatibility, MessagesNameTheSidesByDirection) {
  const Schema reader = must(strict("package p;"));
  const Schema writer = must(strict("message M {}"));
  Budget budget(1000);
  const auto found = must(check(reader, writer, {Direction::forward}, budget));
  ASSERT_EQ(found.size(), 2U);
  EXPECT_EQ(found[0].kind + " " + found[0].path, "PACKAGE_CHANGED #/");
  EXPECT_EQ(found[1].message, "The old schema lacks the message at '#/M' of the new schema");
}

const std::string tagged = proto3 + R"(package p; message M {
  string a = 1 [(confluent.field_meta).tags = "X", (confluent.field_meta).doc = "d"];
  oneof o { string b = 2 [json_name = "B"]; }
  message N { option (confluent.message_meta) = { tags: ["Y", "Z"] }; int32 deep = 1; }
})";

TEST(ProtobufTags, AreFoundByPathWithoutThePackage) {
  const Schema schema = must(strict(tagged));
  EXPECT_EQ(must(inline_tags(schema)),
            (std::vector<EntityTags>{{"M.a", EntityType::field, {"X"}},
                                     {"M.N", EntityType::record, {"Y", "Z"}}}));
  EXPECT_TRUE(has_top_level_field(schema, "a"));
  EXPECT_FALSE(has_top_level_field(schema, "b"));
  EXPECT_FALSE(has_top_level_field(schema, "deep"));
  EXPECT_TRUE(has_top_level_field(must(strict("import public 'google/type/date.proto';")), "day"));
}

TEST(ProtobufTags, AreAddedAndThenRemoved) {
  const Schema schema = must(strict(tagged));
  const std::string text = must(edit_tags(
      schema, {{{".M.o.b", EntityType::field, {"P", "Q"}}, {"M", EntityType::record, {"R"}}},
               {{"M.b", EntityType::field, {"Q"}},
                {"M.a", EntityType::field, {"X"}},
                {"M.N", EntityType::record, {"Y", "Z"}}}}));
  EXPECT_EQ(must(inline_tags(must(strict(text)))),
            (std::vector<EntityTags>{{"M", EntityType::record, {"R"}},
                                     {"M.b", EntityType::field, {"P"}}}));
  EXPECT_TRUE(has(text, "string a = 1 [(confluent.field_meta) = {\n    doc: \"d\"\n  }];"));
  EXPECT_EQ(canonical(text), text);
  for (const char* path : {"M.gone", "p.M.a", "M.o.a", "a", ""}) {
    EXPECT_TRUE(refused(edit_tags(schema, {{{path, EntityType::field, {"P"}}}}), "no field"));
  }
}

}  // namespace
}  // namespace tenet::protobuf
