// How a record says which schema wrote it.
#pragma once

#include <boost/endian/conversion.hpp>
#include <tenet/schema.h>
#include <tenet/serde/record.h>

#include "base/failure.h"
#include "base/quick_hash.h"

namespace tenet::serde::detail {

enum class Framing {
  prefix,  // A magic byte, then an ID or a GUID, before the payload.
  header,  // The same in a header. Reading falls back on the prefix.
  bare,    // Cloudera's: four bytes of ID, with no magic byte.
};

constexpr char id_magic = 0;
constexpr char guid_magic = 1;

// A SchemaId as plain words, to compare quickly.
struct WireId {
  uint64_t low = 0;
  uint64_t high = 0;
  uint64_t is_guid = 0;

  [[nodiscard]] SchemaId unpacked() const {
    if (is_guid == 0) return static_cast<int32_t>(low);
    return Guid{std::bit_cast<std::array<uint8_t, 16>>(std::array{low, high})};
  }
  bool operator==(const WireId&) const = default;
};

struct Framed {
  WireId writer;
  std::string_view body;
  // What follows the ID, if that came in a header. Protobuf keeps its message indexes there.
  std::optional<std::string_view> header_rest;
};

constexpr std::string_view header_name(Role role) {
  return role == Role::key ? "__key_schema_id" : "__value_schema_id";
}

// The bytes that name `schema`.
Result<std::string> frame_for(const RegisteredSchema& schema, Framing framing);

// These take the ID off the front of `bytes`, and are false if there is none.
inline bool take_number(std::string_view& bytes, WireId& id) {
  if (bytes.size() < 4) return false;
  id.low = boost::endian::load_big_u32(reinterpret_cast<const unsigned char*>(bytes.data()));
  bytes.remove_prefix(4);
  return true;
}

inline bool take_guid(std::string_view& bytes, WireId& id) {
  if (bytes.size() < sizeof(Guid)) return false;
  id = {word_at<uint64_t>(&bytes[0]), word_at<uint64_t>(&bytes[8]), 1};
  bytes.remove_prefix(sizeof(Guid));
  return true;
}

[[gnu::always_inline]] inline bool take_id(std::string_view& bytes, WireId& id) {
  if (bytes.empty()) return false;
  const char magic = bytes.front();
  bytes.remove_prefix(1);
  return magic == id_magic ? take_number(bytes, id) : magic == guid_magic && take_guid(bytes, id);
}

// The value of the last header that names a schema.
Payload schema_header(std::span<const Header> headers, Role role);

// For a record that is not null. If it is false, `bad_frame` says why.
[[gnu::always_inline]] inline bool unframe(const Received& record, Framing framing, Role role,
                                           Framed& out) {
  // Word by word, as the caller has just written it: copying both at once stalls the processor.
  std::string_view body(record.payload->data(), record.payload->size());
  if (framing == Framing::header && !record.headers.empty()) {
    out.header_rest = schema_header(record.headers, role);
  }
  const bool found = out.header_rest            ? take_id(*out.header_rest, out.writer)
                     : framing == Framing::bare ? take_number(body, out.writer)
                                                : take_id(body, out.writer);
  out.body = body;
  return found;
}

[[gnu::cold]] Failure bad_frame(const Received& record, Framing framing, Role role);

}  // namespace tenet::serde::detail
