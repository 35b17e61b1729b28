#include <random>

#include "schemas.h"

namespace tenet::protobuf {
namespace {

// What the Python client sends for:
//   extend google.protobuf.FieldOptions { int32 mine = 5000; }
//   message Order {
//     optional bytes total = 1 [(mine) = 1, debug_redact = true,
//                               (confluent.field_meta) = {params: {key: "scale", value: "2"}}];
//     map<string, Order> parts = 2;
//   }
const std::string order =
    "CgdkLnByb3RvEgRzaG9wGhRjb25mbHVlbnQvbWV0YS5wcm90bxogZ29vZ2xlL3Byb3RvYnVmL2Rlc2NyaXB0b3IucHJv"
    "dG8inwEKBU9yZGVyEioKBXRvdGFsGAEgASgMQhaAAQGCRAwSCgoFc2NhbGUSATLAuAIBSACIAQESJQoFcGFydHMYAiAD"
    "KAsyFi5zaG9wLk9yZGVyLlBhcnRzRW50cnkaOQoKUGFydHNFbnRyeRILCgNrZXkYASABKAkSGgoFdmFsdWUYAiABKAsy"
    "Cy5zaG9wLk9yZGVyOgI4AUIICgZfdG90YWw6LAoEbWluZRIdLmdvb2dsZS5wcm90b2J1Zi5GaWVsZE9wdGlvbnMYiCcg"
    "ASgFYgZwcm90bzM=";

std::string serialized(std::string_view text) {
  return must(formatted_text(must(lenient(text)), "serialized"));
}

TEST(ProtobufDescriptor, KeepsAMapWhoseEntrysNameStartsWithADigit) {
  const std::string descriptor = serialized("message M { map<int32, M> _1_x = 2; }");
  EXPECT_EQ(canonical_text(must(validated(descriptor))),
            canonical("message M { map<int32, M> _1_x = 2; }"));
}

TEST(ProtobufDescriptor, BecomesConfluentsText) {
  EXPECT_EQ(canonical_text(must(validated(order))), R"(syntax = "proto3";
package shop;

import "confluent/meta.proto";
import "google/protobuf/descriptor.proto";

message Order {
  optional bytes total = 1 [
    debug_redact = true,
    (confluent.field_meta) = {
      params: [
        {
          value: "2",
          key: "scale"
        }
      ]
    }
  ];
  repeated .shop.Order.PartsEntry parts = 2;

  message PartsEntry {
    option map_entry = true;
)"
                                                    "  \n"
                                                    R"(    string key = 1;
    .shop.Order value = 2;
  }
}

extend .google.protobuf.FieldOptions {
  int32 mine = 5000;
}
)");
  EXPECT_TRUE(has(normal(order), "  map<string, .shop.Order> parts = 2;\n}"));
}

TEST(ProtobufDescriptor, SerializedTextNormalisesToTheSameSchema) {
  const std::string rich = R"(package p; import public "google/type/date.proto";
      option optimize_for = CODE_SIZE;
      message M {
        reserved 7 to 9; reserved "x"; extensions 100 to max;
        optional bytes b = 1 [default = "\0\377\""];
        repeated E e = 2 [packed = true, json_name = "E"];
        map<int32, google.type.Date> by_day = 3;
        oneof o { string s = 4 [(confluent.field_meta).tags = "PII", default = "é"]; }
        enum E { A = 1 [deprecated = true]; reserved 2; }
      }
      extend M { optional double d = 100 [default = -inf]; }
      service S { rpc R(stream M) returns (M) { option idempotency_level = IDEMPOTENT; } })";
  for (const std::string& text : {order, rich}) EXPECT_EQ(normal(serialized(text)), normal(text));
}

TEST(ProtobufDescriptor, MapEntriesAndGroupsDoNotShiftMessageIndexes) {
  const std::string text = canonical(serialized(
      "message M { map<bool, M> by_flag = 1; optional group G = 2 {} message Inner {} }"));
  EXPECT_LT(text.find("message Inner"), text.find("message ByFlagEntry"));
  EXPECT_LT(text.find("message ByFlagEntry"), text.find("message G"));
  EXPECT_TRUE(has(text, "optional G g = 2;"));
}

TEST(ProtobufDescriptor, HostileOnesAreRefused) {
  EXPECT_TRUE(refused(lenient("IgUKA2F7fQ=="), "a name"));  // A message named "a{}".
  EXPECT_TRUE(refused(lenient("IgoKAU0SBQoBYUgH"), "oneof that does not exist"));
  EXPECT_TRUE(refused(lenient(order.substr(0, 100)), "damaged"));
  EXPECT_TRUE(refused(lenient(repeat("IgAiACIA", 20'000)), "max-named-types"));
  const std::string deep = serialized(repeat("message M {", 20) + repeat("}", 20));
  EXPECT_TRUE(parse({deep}, {.limits = {.message_depth = 20}}));
  EXPECT_TRUE(refused(parse({deep}, {.limits = {.message_depth = 19}}), "max-message-depth"));
}

TEST(ProtobufDescriptor, OptionsAndSourceLocationsAreCountedBeforeParsing) {
  // Each holds 300 empty records and ends in a damaged one, which only parsing would report.
  const std::string parameters = "Qt4EgkTYBBIA" + repeat("EgASABIA", 99) + "EgASAP//";
  const std::string locations = "StsE" + repeat("CgAKAAoA", 100) + "////";
  for (const std::string& text : {parameters, locations}) {
    EXPECT_TRUE(refused(parse({text}, {.limits = {.schema_bytes = 2000}}), "max-schema-bytes"));
    EXPECT_TRUE(refused(lenient(text), "damaged"));
  }
}

TEST(ProtobufProperties, DamagedDescriptorsAreRefusedOrPrintAFixedPoint) {
  constexpr std::string_view digits = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz019+/";
  size_t accepted = 0;
  testing::internal::CaptureStderr();
  for (unsigned seed = 0; seed < 3000; ++seed) {
    SCOPED_TRACE(seed);
    std::mt19937 random(seed);
    std::string text = order;
    for (unsigned i = 0; i <= seed % 2; ++i) {
      const size_t place = random() % (text.size() - 2);
      text[place] = digits[random() % digits.size()];
    }
    if (!lenient(text)) continue;
    canonical(text);
    accepted += validated(text) ? 1 : 0;
  }
  EXPECT_EQ(testing::internal::GetCapturedStderr(), "");
  EXPECT_GT(accepted, 50U);
}

}  // namespace
}  // namespace tenet::protobuf
