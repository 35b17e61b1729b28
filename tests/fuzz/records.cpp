// Kafka records of all three formats: framing, headers, message indexes, and to and from JSON.
// The input is a schema, a header's value, and a record: either framed, or as JSON.
#include <tenet/serde/provider.h>
#include <tenet/serde/text.h>

#include "fuzz/expect.h"
#include "fuzz/parts.h"
#include "fuzz/targets.h"
#include "json/parse.h"
#include "json/writer.h"
#include "jsonschema/validator.h"

namespace tenet::fuzz {
namespace {

Format guess_format(std::string_view schema) {
  if (schema.starts_with("syntax") || schema.starts_with("edition")) return Format::protobuf;
  return schema.starts_with(R"({"type":"record")") ? Format::avro : Format::json;
}

// A record is validated on simdjson's tape, and everything else as a json::Value.
void compare_validators(std::string_view schema_text, std::string_view record, bool was_accepted) {
  const Result<jsonschema::Schema> schema = jsonschema::parse({schema_text}, {});
  const Result<json::Value> value = json::parse(record);
  if (!schema || !value) return;
  Budget budget(100'000);
  const jsonschema::Validation validation = jsonschema::validate(*schema, *value, budget);
  if (!validation) return;
  expect(was_accepted != validation->has_value(), "both validators agree",
         was_accepted ? "accepted" : "refused");
}

class RecordChecks {
 public:
  RecordChecks(serde::TextSerializer writer, serde::TextDeserializer reader)
      : writer_(std::move(writer)), reader_(std::move(reader)) {}

  // Returns whether it could be written.
  [[nodiscard]] bool from_json(std::string_view text) const {
    const Result<std::string> first = round_trip(text);
    if (!first) return false;
    // The first pass fills in defaults and respells numbers.
    Result<json::Value> once = json::parse(*first, {.non_finite = true});
    Result<json::Value> twice = json::parse(
        expect_ok(round_trip(*first), "what was read is written"), {.non_finite = true});
    if (!once || !twice) return true;
    // Protobuf's maps have no order.
    once->sort_keys();
    twice->sort_keys();
    expect_same(json::to_text(*twice), json::to_text(*once), "a record survives its encoding");
    return true;
  }

  void from_bytes(std::string_view header, std::string_view payload) const {
    const serde::Header headers[] = {{"__value_schema_id", header}};
    std::string text;
    if (!reader_.deserialize({"t", payload, {headers, header.empty() ? 0U : 1U}}, text)) {
      return expect(text.empty(), "a failure prints nothing", text);
    }
    expect(text.find('\n') == text.npos, "a record is one line", text);
    const Result<json::Value> value = json::parse(text, {.max_depth = 2'000, .non_finite = true});
    // JSON has no limit on an exponent, and a record's text is passed on as it came.
    if (!value && value.error().message.find("exponent overflow") != std::string::npos) return;
    expect_ok(value, "a record is JSON");
  }

 private:
  [[nodiscard]] Result<std::string> round_trip(std::string_view text) const {
    std::string bytes;
    serde::SchemaHeader header;
    TENET_TRY(writer_.serialize("t", text, bytes, &header));
    const serde::Header headers[] = {{header.name, header.value}};
    std::string printed;
    expect_ok(reader_.deserialize({"t", bytes, headers}, printed), "what was written is read");
    return printed;
  }

  serde::TextSerializer writer_;
  serde::TextDeserializer reader_;
};

}  // namespace

void records(std::string_view input) {
  Parts parts(input);
  const std::string_view schema = parts.next();
  const std::string_view header = parts.next();
  const api::Content content{{.format = guess_format(schema)}, std::string(schema)};
  const serde::Setup setup{
      .properties = {{"schema.id.serializer", header.empty() ? "prefix" : "header"},
                     {"state.cache.ttl.sec", "-1"}},
      .provider = expect_ok(serde::memory_provider({{"t-value", 1, 1, Guid(), content}}),
                            "a provider takes any text")};
  Result<serde::TextSerializer> writer = serde::TextSerializer::create(setup, {content});
  if (!writer) return;
  const RecordChecks checks(std::move(*writer), expect_ok(serde::TextDeserializer::create(setup),
                                                          "a deserializer needs no schema"));
  const bool was_accepted = checks.from_json(parts.rest());
  if (content.attributes.format == Format::json) {
    compare_validators(schema, parts.rest(), was_accepted);
  }
  checks.from_bytes(header, parts.rest());
}

}  // namespace tenet::fuzz
