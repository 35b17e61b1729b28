// Records that are JSON text under a JSON Schema. Link to tenet::json.
#pragma once

#include <string>
#include <string_view>

#include <tenet/schema.h>
#include <tenet/serde/record.h>

namespace tenet::serde {

class JsonSerializer : public detail::SerializerBase {
 public:
  static Result<JsonSerializer> create(const Setup& setup, std::string_view schema_text);
  // For a schema with references, metadata or rules.
  static Result<JsonSerializer> create(const Setup& setup, const api::Content& schema);
  // With no schema of its own, the settings must select a registered one.
  static Result<JsonSerializer> create(const Setup& setup);

  // Validates the text, and returns the part of `out` that it appended.
  Result<Payload> serialize(std::string_view topic, std::string_view json, std::string& out,
                            SchemaHeader* header = nullptr) const;
  using SerializerBase::serialize;

 private:
  using SerializerBase::SerializerBase;
};

class JsonDeserializer : public detail::DeserializerBase {
 public:
  // Records are validated against the reader schema if there is one, or else against their own.
  static Result<JsonDeserializer> create(const Setup& setup,
                                         const std::optional<api::Content>& reader = {});

  // `json` points into the payload.
  Result<Decoded> deserialize(const Received& record, std::string_view& json) const;

 private:
  using DeserializerBase::DeserializerBase;
};

}  // namespace tenet::serde
