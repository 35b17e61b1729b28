#include <tenet/serde/text.h>

#include "serde/avro/model.h"
#include "serde/core/reading.h"
#include "serde/core/writing.h"
#include "serde/json/model.h"
#include "serde/protobuf/model.h"

namespace tenet::serde {
namespace {

using detail::SharedModel;

constexpr detail::Parsers parsers = {detail::parse_avro_schema, detail::parse_json_schema,
                                     detail::parse_protobuf_schema};

Result<SharedModel> model_of(const TextSchema& schema, SchemaProvider* provider) {
  TENET_ASSIGN(SharedModel model, detail::parse_content(parsers, provider, schema.content, {}));
  if (model->format() == Format::protobuf) return with_message(*model, schema.message_name);
  if (schema.message_name.empty()) return model;
  return fail(Code::invalid_setting, "Only a Protobuf schema takes a message name");
}

}  // namespace

Result<TextSerializer> TextSerializer::create(const Setup& setup, const TextSchema& schema) {
  TENET_ASSIGN(detail::Catalog catalog,
               detail::Catalog::create(setup, detail::Options::Side::writing, parsers));
  TENET_TRY(catalog.check_rules(schema.content));
  TENET_ASSIGN(SharedModel model, model_of(schema, &catalog.provider()));
  return TextSerializer(std::make_shared<const detail::Writing>(
      std::move(catalog), detail::OwnSchema{std::move(model), schema.content}));
}

Result<Payload> TextSerializer::serialize(std::string_view topic, std::string_view json,
                                          std::string& out, SchemaHeader* header) const {
  return writing_->write_json(topic, json, out, header);
}

Result<TextDeserializer> TextDeserializer::create(const Setup& setup,
                                                  const std::optional<api::Content>& reader) {
  TENET_ASSIGN(auto reading, detail::Reading::create(setup, parsers, reader));
  return TextDeserializer(std::move(reading));
}

Result<Decoded> TextDeserializer::deserialize(const Received& record, std::string& json) const {
  return reading_->read(record, [&](const detail::Decoder& decoder, const detail::Framed& framed) {
    const size_t start = json.size();
    Status status = decoder.to_json(framed, json);
    if (!status) json.resize(start);
    return status;
  });
}

Validator::Validator(std::shared_ptr<const detail::Encoder> encoder)
    : encoder_(std::move(encoder)) {}

Result<Validator> Validator::create(const TextSchema& schema, SchemaProvider* provider) {
  TENET_ASSIGN(const SharedModel model, model_of(schema, provider));
  TENET_ASSIGN(auto encoder, model->encoder(*model, {}));
  return Validator(std::move(encoder));
}

Status Validator::validate(std::string_view json) const {
  std::string unused;
  return encoder_->from_json(json, unused);
}

}  // namespace tenet::serde
