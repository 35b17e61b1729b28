#include <tenet/avro/single_object.h>

#include "base/digest.h"
#include "base/failure.h"

namespace tenet::avro {
namespace {

constexpr std::string_view marker = "\xC3\x01";

}  // namespace

void append_single_object_header(const Schema& schema, std::string& out) {
  out.append(marker).append(bytes_of(schema.crc64()));
}

Result<uint64_t> single_object_fingerprint(std::string_view message) {
  if (message.size() < single_object_header_bytes || !message.starts_with(marker)) {
    return fail(
        Code::invalid_data,
        "Not a single-object message: it must start with C3 01 and a fingerprint of 8 bytes");
  }
  return detail::load<uint64_t>(&message[marker.size()]);
}

SingleObjectDecoder::SingleObjectDecoder(const Schema& reader) : reader_(reader) {
  decoders_.emplace(reader.crc64(), Decoder(reader));
}

Status SingleObjectDecoder::add_writer(const Schema& writer) {
  TENET_ASSIGN(Decoder decoder, Decoder::create(writer, reader_.value_or(writer)));
  decoders_.insert_or_assign(writer.crc64(), std::move(decoder));
  return {};
}

Result<const Decoder*> SingleObjectDecoder::decoder_for(std::string_view message) const {
  TENET_ASSIGN(const uint64_t fingerprint, single_object_fingerprint(message));
  const auto found = decoders_.find(fingerprint);
  if (found != decoders_.end()) return &found->second;
  return fail(Code::schema_not_found, "No known schema has the fingerprint {:#018x}", fingerprint);
}

}  // namespace tenet::avro
