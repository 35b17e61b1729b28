// Avro's single-object encoding: C3 01, the schema's CRC-64 in 8 little-endian bytes, the binary.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>

#include <tenet/avro/binary.h>

namespace tenet::avro {

constexpr size_t single_object_header_bytes = 10;

void append_single_object_header(const Schema& schema, std::string& out);

// The fingerprint of the writer's schema.
Result<uint64_t> single_object_fingerprint(std::string_view message);

template <Record T>
[[nodiscard]] Status encode_single_object(const T& record, std::string& out) {
  const size_t start = out.size();
  append_single_object_header(schema_for(record), out);
  Status status = encode(record, out);
  if (!status) out.resize(start);
  return status;
}

// Decodes the messages of known writers. Once they are added, it is safe on any thread.
class SingleObjectDecoder {
 public:
  // Reads each message with its writer's schema.
  SingleObjectDecoder() = default;
  // Reads each message as `reader`, which is also the first known writer.
  explicit SingleObjectDecoder(const Schema& reader);

  // Replaces an earlier schema with the same fingerprint.
  [[nodiscard]] Status add_writer(const Schema& writer);

  // An unknown fingerprint is Code::schema_not_found.
  template <Record T>
  [[nodiscard]] Status decode(std::string_view message, T& record) const {
    return decoder_for(message).and_then([&](const Decoder* decoder) {
      const std::string_view body = message.substr(single_object_header_bytes);
      return detail::used_all(decoder->decode(body, record), body);
    });
  }

 private:
  [[nodiscard]] Result<const Decoder*> decoder_for(std::string_view message) const;

  std::optional<Schema> reader_;
  std::map<uint64_t, Decoder> decoders_;
};

}  // namespace tenet::avro
