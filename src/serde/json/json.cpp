#include <tenet/serde/json.h>

#include "base/text.h"
#include "jsonschema/graph.h"
#include "serde/core/reading.h"
#include "serde/core/writing.h"
#include "serde/json/model.h"
#include "serde/json/text_check.h"

namespace tenet::serde {
namespace detail {
namespace {

// Writing and reading are the same check.
class JsonCodec final : public Encoder, public Decoder {
 public:
  JsonCodec(const jsonschema::Schema& schema, const Options& options)
      : schema_(schema), validates_(options.validate_json) {}

  // Drops a byte order mark, which other readers refuse.
  Status check(std::string_view& json) const {
    if (json.starts_with('\xEF')) json = without_byte_order_mark(json);
    if (json.starts_with('\xEF')) return fail(Code::invalid_data, "The record is not JSON");
    return check_json(validates_ ? &schema_ : nullptr, json);
  }

  Status from_json(std::string_view json, std::string& out) const override {
    TENET_TRY(check(json));
    out += json;
    return {};
  }

  Status to_json(const Framed& record, std::string& out) const override {
    std::string_view json = record.body;
    TENET_TRY(check(json));
    append_compact(json, out);
    return {};
  }

 private:
  jsonschema::Schema schema_;
  bool validates_;
};

class JsonModel final : public Model {
 public:
  explicit JsonModel(jsonschema::Schema schema) : schema_(std::move(schema)) {}

  Format format() const override { return Format::json; }
  std::string record_name(const Framed* /*record*/) const override {
    const json::Value* title = schema_.graph().root().source->find("title");
    return title != nullptr && title->if_string() != nullptr ? *title->if_string() : "";
  }
  bool is_equivalent(const Model& other) const override {
    return equivalent(schema_, schema_of(other));
  }
  Result<Incompatibilities> can_read(const Model& writer, Budget& budget) const override {
    return check(schema_, schema_of(writer), {}, budget);
  }
  Result<std::unique_ptr<const Encoder>> encoder(const Model& registered,
                                                 const Options& options) const override {
    return std::make_unique<JsonCodec>(schema_of(registered), options);
  }
  Result<std::unique_ptr<const Decoder>> decoder(const Model& /*writer*/,
                                                 const Options& options) const override {
    return std::make_unique<JsonCodec>(schema_, options);
  }

 private:
  static const jsonschema::Schema& schema_of(const Model& other) {
    return static_cast<const JsonModel&>(other).schema_;
  }

  jsonschema::Schema schema_;
};

constexpr Parsers parsers = {nullptr, parse_json_schema, nullptr};

api::Content as_json_schema(api::Content content) {
  content.attributes.format = Format::json;
  return content;
}

}  // namespace

Result<SharedModel> parse_json_schema(const Source& source) {
  TENET_ASSIGN(jsonschema::Schema schema, jsonschema::parse(source, {}));
  return std::make_shared<JsonModel>(std::move(schema));
}

}  // namespace detail

Result<JsonSerializer> JsonSerializer::create(const Setup& setup, std::string_view schema_text) {
  return create(setup, api::Content{.text = std::string(schema_text)});
}

Result<JsonSerializer> JsonSerializer::create(const Setup& setup, const api::Content& schema) {
  const api::Content content = detail::as_json_schema(schema);
  TENET_ASSIGN(auto writing, detail::Writing::create(setup, detail::parsers, &content));
  return JsonSerializer(std::move(writing));
}

Result<JsonSerializer> JsonSerializer::create(const Setup& setup) {
  TENET_ASSIGN(auto writing, detail::Writing::create(setup, detail::parsers));
  if (writing->catalog().options().uses_own_schema()) {
    return fail(Code::invalid_setting,
                "A JSON serializer needs a schema, or a setting such as use.latest.version");
  }
  return JsonSerializer(std::move(writing));
}

Result<Payload> JsonSerializer::serialize(std::string_view topic, std::string_view json,
                                          std::string& out, SchemaHeader* header) const {
  return writing_->write_json(topic, json, out, header);
}

Result<JsonDeserializer> JsonDeserializer::create(const Setup& setup,
                                                  const std::optional<api::Content>& reader) {
  std::optional<api::Content> content;
  if (reader) content = detail::as_json_schema(*reader);
  TENET_ASSIGN(auto reading, detail::Reading::create(setup, detail::parsers, content));
  return JsonDeserializer(std::move(reading));
}

Result<Decoded> JsonDeserializer::deserialize(const Received& record,
                                              std::string_view& json) const {
  return reading_->read(record, [&](const detail::Decoder& decoder, const detail::Framed& framed) {
    std::string_view body = framed.body;
    Status status = static_cast<const detail::JsonCodec&>(decoder).check(body);
    if (status) json = body;
    return status;
  });
}

}  // namespace tenet::serde
