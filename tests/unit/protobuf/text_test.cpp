#include <random>

#include "schemas.h"

namespace tenet::protobuf {
namespace {

constexpr std::string_view everything = R"(syntax = 'proto2'; // A comment.
import public "b.proto"; import weak "w.proto"; import "./z//a.proto"; package p;
enum E { option allow_alias = true; B = 0; A = 0; C = -1 [deprecated = true]; reserved 7 to max; }
service S { rpc Get(M) returns (stream M) {} rpc Put(M) returns (M) { option deprecated = true; } }
option java_package = "a" 'b';
message M {
  message N { oneof o { int32 b = 2; } optional int32 a = 1; };
  optional group G = 3 { required E e = 1; }
  extensions 200 to max, 100;
  map<string,N> m = 2;
  optional string s = 1 [json_name = "S", default = "it's", ctype = CORD];
  reserved 9, 5 to 5; reserved "old";
}
extend M { optional int32 y = 201; } extend M { optional int32 x = 100; })";

TEST(ProtobufText, HasConfluentsLayout) {
  EXPECT_EQ(canonical(everything), R"(syntax = "proto2";
package p;

import "z/a.proto";
import public "b.proto";

option java_package = "ab";

message M {
  reserved 9, 5 to 5;
  reserved "old";

  map<string, N> m = 2;
  optional string s = 1 [
    ctype = CORD,
    default = "it\'s",
    json_name = "S"
  ];

  optional group G = 3 {
    required E e = 1;
  }

  extensions 200 to max, 100;

  message N {
    optional int32 a = 1;
)"
                                   "  \n"
                                   R"(    oneof o {
      int32 b = 2;
    }
  }
}
enum E {
  reserved 7 to max;
  option allow_alias = true;
  B = 0;
  A = 0;
  C = -1 [deprecated = true];
}

extend M {
  optional int32 y = 201;
}
extend M {
  optional int32 x = 100;
}

service S {
  rpc Get (M) returns (stream M);
  rpc Put (M) returns (M) {
    option deprecated = true;
  };
}
)");
}

TEST(ProtobufText, IgnoresCommentsByteOrderMarksAndCarriageReturns) {
  const Schema clean = must(strict(proto3 + "message M { optional int32 a = 1; }"));
  EXPECT_TRUE(equivalent(
      clean,
      must(strict("\xEF\xBB\xBFsyntax='proto3';\r\n// {\r\nmessage M{optional/**/int32 a=1;}"))));
  EXPECT_FALSE(equivalent(clean, must(strict(proto3 + "message M { int32 a = 1; }"))));
  EXPECT_GT(memory_bytes(must(lenient(everything))), memory_bytes(clean));
}

TEST(ProtobufText, KeepsTheSpellingOfOptionValues) {
  for (const auto& [written, printed] : std::vector<std::pair<std::string, std::string>>{
           {"1.50", "1.50"},
           {"-0x1F", "-0x1F"},
           {"1e+5", "1e+5"},
           {"a.B", "a.B"},
           {R"("\t\x41\303\u00e9")", "\"\\tA\xC3\x83u00e9\""},
           {"[1]", "[1]"},
           {"{}", "{\n}"},
           {"<a: 1>", "{\n  a: 1\n}"},
           {"{a: 1; [x.y] {} a: [2]}", "{\n  a: [\n    1,\n    2\n  ],\n  [x.y]: {\n  }\n}"}}) {
    EXPECT_EQ(canonical("option (o).(p).q = " + written + ";"),
              "\noption (o).(p).q = " + printed + ";\n");
  }
}

TEST(ProtobufText, QuotesABytesDefaultOnlyIfItIsNoWord) {
  const auto with = [](const std::string& value) {
    return canonical("message M { optional bytes b = 1 [default = " + value + "]; }");
  };
  EXPECT_TRUE(has(with(R"("abc")"), "[default = abc]"));
  EXPECT_TRUE(has(with(R"("")"), R"([default = ""])"));
  EXPECT_TRUE(has(with(R"("a \xff")"), R"([default = "a \377"])"));
}

TEST(ProtobufText, AcceptsWhatConfluentStoresAndProtocRefuses) {
  for (const std::string body :
       {"package my-shop.v.2;\n\nmessage A-b {\n  A-b Z9E = 1;\n  int32 Z9D-x = 2;\n}\n",
        "package option;\n\nmessage M {\n  option.M m = 1;\n}\n",
        "\nmessage M {\n  int32 a = 1;\n  int32 a = 1;\n}\n", "\nmessage M {\n  oneof o {}\n}\n",
        "\nmessage M {\n  google.type.Money m = 1;\n}\n", "\nmessage M {}\n\nextend M {}\n",
        "\nmessage option {}\n\nextend option {\n  option x = 7;\n}\n",
        "\nenum E {\n  option allow_alias = true;\n  optional = 0;\n}\n"}) {
    EXPECT_EQ(canonical_text(must(strict(proto3 + body))), proto3 + body);
  }
}

TEST(ProtobufText, ReadsALeadingZeroAsOctalLikeProtoc) {
  EXPECT_TRUE(has(canonical(proto3 + "message M { int32 a = 010; }"), "a = 8;"));
}

// Hexadecimal numbers send a statement to libprotobuf, and print as decimal ones do.
TEST(ProtobufText, PlainMembersReadAsLibprotobufReadsThem) {
  const auto outcome = [](const std::string& text) {
    const Result<Schema> schema = lenient(text);
    return schema ? canonical_text(*schema) : schema.error().message;
  };
  const auto compare = [&](const std::string& before, const std::string& start, const char* after) {
    for (const char* name : {"", "a", "_", "a.b", "a-b", "1a", "Z9R", "message"}) {
      for (const char* options : {"", "[json_name = j, default = 'a b']"}) {
        const auto with = [&](const char* number) {
          return fmt::format("{0} {1} {2} = {3} {4}; option o = 1; {1} b = {3}; {5}", before, start,
                             name, number, options, after);
        };
        ASSERT_EQ(outcome(with("  7")), outcome(with("0x7"))) << with("7");
      }
    }
  };
  for (const std::string& syntax : {proto2, proto3, std::string("edition = \"2023\";")}) {
    compare(syntax + "enum E {", "", "}");
    for (const std::string label : {"", "optional ", "required ", "repeated "}) {
      for (const char* type : {"",
                               "bytes",
                               "M",
                               ".a.M",
                               "a..M",
                               "M.",
                               "1M",
                               "M-a",
                               "a.2M",
                               "group",
                               "message",
                               "map",
                               "option.M",
                               "Z9R",
                               "_",
                               "map<string,M>",
                               "map < bool , bytes >",
                               "map<bytes,M>",
                               "map<M,M>",
                               "map<int32,group>",
                               "map<int32,>",
                               "map<int32,a..M>"}) {
        compare(syntax + "message M {", label + type, "}");
        compare(syntax + "message M { oneof o {", label + type, "} }");
      }
    }
  }
}

TEST(ProtobufText, ACarriageReturnEndsACommentInAFileWithNoLineFeed) {
  EXPECT_EQ(canonical("// a\rmessage M {}\r"), "\nmessage M {}\n");
  EXPECT_EQ(canonical("// a\rmessage M {}\nmessage N {}"), "\nmessage N {}\n");
}

TEST(ProtobufText, MembersAndOptionsKeepTheirOrderAcrossOtherStatements) {
  EXPECT_EQ(
      canonical(proto3 + R"(message M { option a = 1; bool b = 3; map<bool, M> m = 2; reserved 8;
      message N { option n = 1; bool n = 1; } M c = 1; option b = 2; bool d = 4; reserved 7; })"),
      proto3 +
          "\nmessage M {\n  reserved 8;\n  reserved 7;\n\n  option a = 1;\n  option b = 2;\n\n"
          "  bool b = 3;\n  map<bool, M> m = 2;\n  M c = 1;\n  bool d = 4;\n\n"
          "  message N {\n    option n = 1;\n  \n    bool n = 1;\n  }\n}\n");
}

TEST(ProtobufErrors, TooManyStatementsToPrintAreRefusedBeforeParsing) {
  const std::string unfinished = "enum E {" + repeat("a=01;", 101);
  EXPECT_TRUE(refused(parse({unfinished}, {.limits = {.schema_bytes = 800}}), "max-schema-bytes"));
}

TEST(ProtobufErrors, NameTheCauseAndThePlace) {
  for (const auto& [body, words] : std::vector<std::pair<std::string, std::string>>{
           {"message M {\n\tint32 a = ;\n}", "line 3, column 12: Expected field number"},
           {"message M {\n  Gone a = 1;\n}", "line 3, column 3: Could not resolve type \"Gone\""},
           {"message M { map<string, Gone> a = 1; }", "\"Gone\""},
           {"service S { rpc R(Gone) returns (Gone); }", "line 2, column 19"},
           {"extend Gone { int32 a = 1; }", "line 2, column 8"},
           {"message M {} extend M { option a = \"b\"; }", "column 36: Unexpected string"},
           {"message M {} enum M {}", "column 19: \"M\" is already defined"},
           {"message M { required int32 a = 1; }", "not allowed in proto3"},
           {"message M { map<float, M> a = 1; }", "map's key"},
           {"message M { bool a = 1 [b = 1] [c = 2]; }", "column 32: Expected \";\""},
           {"message M { reserved a; }", "in quotes"},
           {"option a = \"b;", "column 12: This string is never closed"},
           {"/* message", "comment is never closed"},
           {"}", "Unmatched"},
           {"message M {", "end of input"},
           {"option a = \"\xFF\";", "not UTF-8"}}) {
    EXPECT_TRUE(refused(strict(proto3 + body), words)) << body;
  }
  EXPECT_TRUE(refused(lenient("", {{{"a.proto"}, "message {"}}), "In the reference 'a.proto'"));
}

TEST(ProtobufErrors, OnlyANewSchemaIsValidated) {
  const std::string unresolved = proto3 + "message M { Gone a = 1; }";
  EXPECT_TRUE(refused(normalized_text(must(lenient(unresolved))), "\"Gone\""));
  const std::string twice = proto3 + "message M { int32 a = 1; int32 b = 1; }";
  EXPECT_TRUE(strict(twice));
  EXPECT_TRUE(refused(validated(twice), "M.b: Field number 1 has already been used"));
  EXPECT_TRUE(validated(everything));
}

TEST(ProtobufErrors, EditionsWorkOrNameTheRemedy) {
  const std::string text =
      "edition = \"2023\";\n\nmessage M {\n  reserved old;\n\n"
      "  int32 a = 1 [features.field_presence = IMPLICIT];\n}\n";
  const Result<Schema> schema = validated(text);
  if (schema) {
    EXPECT_EQ(canonical_text(*schema), text);
  } else {
    EXPECT_TRUE(refused(schema, "make build DEPS=conda"));
  }
}

TEST(ProtobufErrors, InputPastALimitIsRefused) {
  const auto nested = [](size_t depth) {
    return repeat("message M {", depth) + repeat("}", depth);
  };
  EXPECT_TRUE(strict(nested(30)));
  for (const auto& [text, words] : std::vector<std::pair<std::string, std::string>>{
           {nested(100'000), "max-message-depth"},
           {repeat("enum E {", 100'000), "max-message-depth"},
           {"option a = " + repeat("[", 100'000), "max-message-depth"},
           {"option (a)" + repeat(".b", 100'000) + " = 1;", "max-message-depth"},
           {repeat("option a = 1;", 20'001), "max-fields"},
           {repeat("message M {}", 50'001), "max-named-types"},
           {"message M {" + repeat("oneof o { bool a = 1; }", 20'001), "max-fields"},
           {"enum E {" + repeat("A = 1;", 100'001), "max-enum-symbols"},
           {"message " + repeat("M", 3000) + " {}", "longer than"},
           {repeat("option a=" + repeat("[", 90) + repeat("1,", 9000) + repeat("]", 90) + ";", 9),
            "max-schema-bytes"},
           {std::string(9 << 20, ' '), "max-schema-bytes"}}) {
    EXPECT_TRUE(refused(lenient(text), words)) << text.substr(0, 40);
  }
}

TEST(ProtobufErrors, ALowLimitOnChecksDoesNotStopParsing) {
  EXPECT_TRUE(normalized_text(must(parse({everything}, {.limits = {.check_steps = 1}}))));
}

TEST(ProtobufNormalize, SortsAndQualifies) {
  const std::string text = normal(everything);
  EXPECT_TRUE(text.starts_with("package p;\n"));
  for (const char* part :
       {"reserved 5;\n  reserved 9;\n  reserved \"old\";", "];\n  map<string, .p.M.N> m = 2;",
        "required .p.E e = 1;", "extensions 100;\n  extensions 200 to max;",
        "C = -1 [deprecated = true];\n  A = 0;\n  B = 0;", "rpc Get (.p.M) returns (stream .p.M);",
        "extend .p.M {\n  optional int32 x = 100;\n  optional int32 y = 201;\n}"}) {
    EXPECT_TRUE(has(text, part));
  }
  EXPECT_EQ(normal(text), text);
}

TEST(ProtobufNormalize, DropsAListOfAnEmptyList) {
  EXPECT_EQ(normal("message M { option (o) = { a: [[]] b: 1 }; }"),
            normal("message M { option (o) = { b: 1 }; }"));
}

TEST(ProtobufNormalize, MergesTheSettingsOfAKnownOption) {
  EXPECT_TRUE(has(normal(R"(package confluent.x; message M { optional bool b = 1 [
      (field_meta).tags = "b", (gone).a = 1, (field_meta) = { tags: ["a", "b"], doc: ["d"] }]; })"),
                  R"([
    (confluent.field_meta) = {
      doc: "d",
      tags: [
        "b",
        "a"
      ]
    },
    (gone).a = 1
  ])"));
}

TEST(ProtobufNormalize, RefusesAMapEntryWhereNoMapCanStand) {
  const std::string entry =
      proto3 + "message E { option map_entry = true; string key = 1; string value = 2; }";
  for (const char* use :
       {"message M { oneof o { E e = 1; } }", "message M { map<bool, E> e = 1; }",
        "message M {} extend M { repeated E e = 1; }", "service S { rpc R(E) returns (E); }"}) {
    EXPECT_TRUE(refused(normalized_text(must(strict(entry + use))), "'E' is marked map_entry"))
        << use;
  }
}

TEST(ProtobufNormalize, RewritesNumbersLikeJava) {
  for (const auto& [written, printed] :
       std::vector<std::pair<std::string, std::string>>{{"0x10", "16"},
                                                        {"010", "8"},
                                                        {"-0", "0"},
                                                        {"1.50", "1.5"},
                                                        {"2.5e3", "2500"},
                                                        {"0.9996", "1"},
                                                        {"-0.0001", "-0"},
                                                        {"1.5f", "1.5"},
                                                        {"1e30", "1000000015047466200000000000000"},
                                                        {"0.12350000000000000000001", "0.123"},
                                                        {"3.43286e09", "3432860000"},
                                                        {"-inf", "-inf"},
                                                        {"1e999999999", "1e999999999"}}) {
    EXPECT_EQ(normal("option a = " + written + ";"), "\noption a = " + printed + ";\n");
  }
}

TEST(ProtobufFormat, IgnoreExtensionsKeepsOnlyConfluentsOptions) {
  const Schema schema = must(lenient(R"(option (mine) = 1; option (confluent.file_meta).doc = "d";
      message M { extensions 1 to 9; } extend M { optional bool b = 1; })"));
  EXPECT_EQ(must(formatted_text(schema, "IGNORE_EXTENSIONS")),
            "\noption (confluent.file_meta).doc = \"d\";\n\nmessage M {}\n");
  EXPECT_EQ(must(formatted_text(schema, "other")), canonical_text(schema));
}

TEST(ProtobufImports, AReferenceReplacesTheBuiltInFileOfItsName) {
  const std::string text =
      proto3 + R"(import "google/type/date.proto"; message M { google.type.Date d = 1; })";
  EXPECT_TRUE(validated(text));
  EXPECT_TRUE(refused(strict(text, {{{"google/type/date.proto"}, "message Other {}"}}), "Date"));
}

TEST(ProtobufProperties, DamagedTextIsRefusedOrPrintsAFixedPoint) {
  constexpr std::string_view alphabet = "{}[]()<>=;,.-\"'\\/*0aZ9 \n";
  size_t accepted = 0;
  testing::internal::CaptureStderr();
  for (unsigned seed = 0; seed < 2000; ++seed) {
    SCOPED_TRACE(seed);
    std::mt19937 random(seed);
    std::string text(everything);
    const size_t place = random() % text.size();
    text.replace(place, random() % 3, random() % 2, alphabet[random() % alphabet.size()]);
    if (!lenient(text)) continue;
    canonical(text);
    accepted += validated(text) ? 1 : 0;
  }
  EXPECT_EQ(testing::internal::GetCapturedStderr(), "");
  EXPECT_GT(accepted, 100U);
}

}  // namespace
}  // namespace tenet::protobuf
