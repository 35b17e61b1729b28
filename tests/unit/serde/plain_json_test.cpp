#include "serde/protobuf/plain_json.h"

#include <google/protobuf/util/json_util.h>
#include <google/protobuf/util/message_differencer.h>

#include "json/parse.h"
#include "json/writer.h"
#include "protobuf/library.h"
#include "serde/protobuf/json_guard.h"
#include "serde/protobuf/json_output.h"
#include "serde/protobuf/types.h"
#include "support/results.h"

namespace tenet::serde::detail {
namespace {

std::string with_sorted_keys(const std::string& text) {
  json::Value value = test::must(json::parse(text));
  value.sort_keys();
  return json::to_text(value);
}

// The option was renamed in Protobuf 26, and then stopped covering proto2's optional fields.
bool print_default_values(auto& options) {
  if constexpr (requires { options.always_print_primitive_fields; }) {
    return options.always_print_primitive_fields = true;
  } else {
    return false;
  }
}

void expect_printed_as_by_library(const Types& types, const gp::Message& message) {
  gp::util::JsonPrintOptions options;
  std::string theirs;
  if (!print_default_values(options)) return;
  if (!gp::util::MessageToJsonString(message, &theirs, options).ok()) return;
  // It names the default of a NullValue, which the mapping has as null.
  if (theirs.find("NULL_VALUE") != std::string::npos) return;
  std::string ours;
  test::must(append_json(types, *message.GetDescriptor(), message.SerializeAsString(),
                         FieldSpelling::json, ours));
  EXPECT_EQ(with_sorted_keys(ours), with_sorted_keys(theirs));
}

// Whether the short cut took the text. If so, the long way must give the same message.
bool takes_short_cut(const Types& types, const std::string& text) {
  [[maybe_unused]] const protobuf::Silence silence;
  SCOPED_TRACE(text);
  const gp::Descriptor& type = *test::must(types.find("M"));
  const FieldNames names(type);
  const json::Value value = test::must(parse_json_input(text));
  const DynamicMessage converted = types.make(type);
  const Result<std::string> guarded = guarded_json(names, type, value);
  const bool converts = guarded && gp::util::JsonStringToMessage(*guarded, converted.get()).ok();
  if (converts) expect_printed_as_by_library(types, *converted);
  const DynamicMessage filled = types.make(type);
  if (!fill_from_plain_json(names, value, *filled)) return false;
  EXPECT_TRUE(converts);
  const DynamicMessage received = types.make(type);
  EXPECT_TRUE(received->ParseFromString(filled->SerializeAsString()));
  EXPECT_TRUE(gp::util::MessageDifferencer::Equals(*received, *converted));
  return true;
}

std::shared_ptr<const Types> types_with(std::string_view syntax, std::string_view type) {
  const std::string text = fmt::format(R"(syntax = "{0}";
      import "google/protobuf/duration.proto"; import "google/protobuf/struct.proto";
      import "google/protobuf/timestamp.proto"; import "google/protobuf/wrappers.proto";
      import "google/protobuf/any.proto"; import "google/protobuf/field_mask.proto";
      message M {{
        {2} {1} one_value = 1; optional {1} maybe = 2; repeated {1} many = 3;
        map<string, {1}> named = 4; map<sint32, {1}> numbered = 5; map<bool, {1}> flagged = 6;
        oneof choice {{ {1} left = 7; {1} right = 8; }}
      }}
      enum E {{ ZERO = 0; ONE = 1; }})",
                                       syntax, type, syntax == "proto2" ? "optional" : "");
  return test::must(Types::parse({text}));
}

TEST(ProtobufPlainJson, GivesWhatLibprotobufGives) {
  const std::vector<std::string> values = {"0",
                                           "-0",
                                           "-0.0",
                                           "0.0",
                                           "1",
                                           "-1",
                                           "1.0",
                                           "0.1",
                                           "1e2",
                                           "16777217",
                                           "2147483648",
                                           "4294967296",
                                           "9007199254740993",
                                           "18446744073709551615",
                                           "-9223372036854775808",
                                           "3.5e38",
                                           "3.4028235e38",
                                           "1e-46",
                                           "1e-400",
                                           "1e308",
                                           "true",
                                           "null",
                                           "[]",
                                           "[[]]",
                                           "{}",
                                           R"("")",
                                           R"("1")",
                                           R"("01")",
                                           R"(" 1")",
                                           R"("-1")",
                                           R"("true")",
                                           R"("NaN")",
                                           R"("ONE")",
                                           R"("one")",
                                           R"("YQ==")",
                                           R"("YQ")",
                                           R"("YR==")",
                                           R"("é\u0000")",
                                           R"("1.5s")",
                                           R"("-0.5s")",
                                           R"("a.bC")",
                                           R"("2020-01-02T03:04:05Z")",
                                           R"({"maybe":{}})",
                                           R"({"seconds":1})"};
  const std::vector<std::string> places = {R"({"oneValue":@})",
                                           R"({"one_value":@})",
                                           R"({"maybe":@})",
                                           R"({"many":@})",
                                           R"({"many":[@,@]})",
                                           R"({"named":@})",
                                           R"({"named":{"":@,"a":@}})",
                                           R"({"numbered":{"-1":@,"0":@}})",
                                           R"({"numbered":{"1":@,"01":@}})",
                                           R"({"flagged":{"true":@}})",
                                           R"({"left":@})",
                                           R"({"left":@,"right":@})",
                                           R"({"oneValue":@,"one_value":@})",
                                           R"({"other":@})",
                                           "@"};
  for (const char* syntax : {"proto2", "proto3"}) {
    for (const std::string type :
         {"int32", "sint64", "fixed32", "uint64", "float", "double", "bool", "string", "bytes", "E",
          "M", "google.protobuf.Timestamp", "google.protobuf.Duration", "google.protobuf.FieldMask",
          "google.protobuf.Int64Value", "google.protobuf.StringValue", "google.protobuf.Value",
          "google.protobuf.NullValue", "google.protobuf.Any"}) {
      SCOPED_TRACE(type + " in " + syntax);
      const auto types = types_with(syntax, type);
      size_t taken = 0;
      for (const std::string& value : values) {
        for (std::string text : places) {
          for (size_t at = 0; (at = text.find('@')) != std::string::npos;)
            text.replace(at, 1, value);
          taken +=
              takes_short_cut(*types, text) && value != "null" && value != "{}" && value != "[]";
        }
      }
      const bool is_left = type.ends_with("NullValue") || type.ends_with("Any");
      EXPECT_EQ(taken == 0, is_left);
    }
  }
}

}  // namespace
}  // namespace tenet::serde::detail
