// Avro records: generic values, generated structs and primitives. Link to tenet::avro.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include <tenet/avro/binary.h>
#include <tenet/schema.h>
#include <tenet/serde/record.h>

namespace tenet::serde {

class AvroSerializer : public detail::SerializerBase {
 public:
  // Each record is registered with its own schema, standing alone.
  static Result<AvroSerializer> create(const Setup& setup);
  // Every record is registered as `schema`, which may have references, metadata and rules.
  static Result<AvroSerializer> create(const Setup& setup, const api::Content& schema);

  // Returns the part of `out` that it appended.
  template <avro::Record T>
  Result<Payload> serialize(std::string_view topic, const T& record, std::string& out,
                            SchemaHeader* header = nullptr) const {
    const Encode encode = [](const void* source, std::string& bytes) {
      return avro::encode(*static_cast<const T*>(source), bytes);
    };
    return write(topic, avro::schema_for(record), &record, encode, out, header);
  }
  using SerializerBase::serialize;

 private:
  using SerializerBase::SerializerBase;
  using Encode = Status (*)(const void* record, std::string& out);

  Result<Payload> write(std::string_view topic, const avro::Schema& schema, const void* record,
                        Encode encode, std::string& out, SchemaHeader* header) const;
};

class AvroDeserializer : public detail::DeserializerBase {
 public:
  // `reader` and the settings that select a reader apply to generic values.
  static Result<AvroDeserializer> create(const Setup& setup,
                                         const std::optional<api::Content>& reader = {});
  static Result<AvroDeserializer> create(const Setup& setup, const avro::Schema& reader);

  // A generated struct is its own reader. A generic value takes the reader's schema.
  // After a failure the record is valid, but its content is not specified.
  template <avro::Record T>
  Result<Decoded> deserialize(const Received& received, T& record) const {
    const Decode decode = [](const avro::Decoder& decoder, std::string_view bytes, void* target) {
      return decoder.decode(bytes, *static_cast<T*>(target));
    };
    const avro::Schema* reader = nullptr;
    if constexpr (avro::Typed<T>) reader = &avro::schema_for<T>();
    return read(received, reader, &record, decode);
  }

 private:
  using DeserializerBase::DeserializerBase;
  using Decode = Result<size_t> (*)(const avro::Decoder& decoder, std::string_view bytes,
                                    void* record);

  Result<Decoded> read(const Received& received, const avro::Schema* reader, void* record,
                       Decode decode) const;
};

}  // namespace tenet::serde
