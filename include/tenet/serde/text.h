// Records of any format to and from JSON text: Avro's JSON encoding, plain JSON, or Protobuf's
// standard JSON mapping. Link to tenet::text, which needs all three formats.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include <tenet/schema.h>
#include <tenet/serde/record.h>

namespace tenet::serde {

struct TextSchema {
  api::Content content;
  // For Protobuf: the full name of a message of the file. Empty for its first.
  std::string message_name;
};

class TextSerializer : public detail::SerializerBase {
 public:
  // Parses the schema, fetching its references. Only the first record registers it.
  static Result<TextSerializer> create(const Setup& setup, const TextSchema& schema);

  // Returns the part of `out` that it appended. An error names the field that does not fit.
  Result<Payload> serialize(std::string_view topic, std::string_view json, std::string& out,
                            SchemaHeader* header = nullptr) const;
  using SerializerBase::serialize;

 private:
  using SerializerBase::SerializerBase;
};

class TextDeserializer : public detail::DeserializerBase {
 public:
  static Result<TextDeserializer> create(const Setup& setup,
                                         const std::optional<api::Content>& reader = {});

  // Appends one line of compact JSON, with no line end. The writer's schema gives the format.
  Result<Decoded> deserialize(const Received& record, std::string& json) const;

 private:
  using DeserializerBase::DeserializerBase;
};

namespace detail {
class Encoder;
}

// Says whether a TextSerializer would accept a record. Safe on any thread.
class Validator {
 public:
  // `provider` is needed only for a schema with references, and only during this call.
  static Result<Validator> create(const TextSchema& schema, SchemaProvider* provider = nullptr);

  // An error names the path of the field that does not fit.
  Status validate(std::string_view json) const;

 private:
  explicit Validator(std::shared_ptr<const detail::Encoder> encoder);

  std::shared_ptr<const detail::Encoder> encoder_;
};

}  // namespace tenet::serde
