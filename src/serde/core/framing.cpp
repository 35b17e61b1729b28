#include "serde/core/framing.h"

#include "base/digest.h"

namespace tenet::serde::detail {

Result<std::string> frame_for(const RegisteredSchema& schema, Framing framing) {
  const bool by_guid = schema.guid && (framing == Framing::header || !schema.id);
  if (by_guid && framing != Framing::bare)
    return guid_magic + std::string(bytes_of(schema.guid->bytes));
  if (!schema.id) return fail(Code::schema_not_found, "The schema has no ID to put in the record");
  const int32_t number = boost::endian::native_to_big(*schema.id);
  return std::string(framing == Framing::bare ? 0 : 1, id_magic).append(bytes_of(number));
}

Payload schema_header(std::span<const Header> headers, Role role) {
  for (size_t i = headers.size(); i-- > 0;) {
    if (headers[i].name == header_name(role)) return headers[i].value;
  }
  return std::nullopt;
}

Failure bad_frame(const Received& record, Framing framing, Role role) {
  const Payload header =
      framing == Framing::header ? schema_header(record.headers, role) : Payload();
  const std::string_view bytes = header.value_or(*record.payload);
  const std::string place = header ? fmt::format("header {}", header_name(role)) : "record";
  if (bytes.empty())
    return fail(Code::invalid_data, "The {} is empty, so it names no schema", place);
  if (framing == Framing::bare || bytes[0] == id_magic || bytes[0] == guid_magic) {
    return fail(Code::invalid_data, "The {} ends after {} bytes, inside its schema ID", place,
                bytes.size());
  }
  return fail(Code::invalid_data,
              "Unknown magic byte! The {} starts with 0x{:02x}, not a schema ID", place,
              static_cast<uint8_t>(bytes[0]));
}

}  // namespace tenet::serde::detail
