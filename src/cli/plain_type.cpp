#include "cli/plain_type.h"

#include <array>

#include "base/text.h"

namespace tenet::cli {

std::optional<PlainType> plain_type_in(client::PropertyReader& reader, std::string_view name) {
  using enum PlainType;
  constexpr std::array types = {text, text, text, text, int16, int32, int64};
  const std::optional<std::string_view> given = reader.find(name);
  if (!given || given->starts_with("io.confluent.")) return std::nullopt;
  const std::string_view suffix = name.ends_with("deserializer") ? "Deserializer" : "Serializer";
  return types.at(
      reader.choice(name, size_t{0},
                    {"String", "ByteArray", "Bytes", "UUID", "Short", "Integer", "Long"}, suffix));
}

Status append_encoded(PlainType type, std::string_view text, std::string& out) {
  if (type == PlainType::text) {
    out += text;
    return {};
  }
  const int bits = 8 * static_cast<int>(type);
  const int64_t most = INT64_MAX >> (64 - bits);
  const std::optional<int64_t> number = parse_integer<int64_t>(trim(text));
  if (!number || *number > most || *number < ~most) {
    return fail(Code::invalid_data, "'{}' is not a whole number of {} bits", excerpt(text), bits);
  }
  for (int shift = bits - 8; shift >= 0; shift -= 8) out += static_cast<char>(*number >> shift);
  return {};
}

Status append_decoded(PlainType type, std::string_view bytes, std::string& out) {
  if (type == PlainType::text) {
    out += bytes;
    return {};
  }
  const auto size = static_cast<size_t>(type);
  if (bytes.size() != size) {
    return fail(Code::invalid_data, "Expected a number of {} bytes, not {}", size, bytes.size());
  }
  int64_t number = (bytes.front() & 0x80) != 0 ? -1 : 0;
  for (const char byte : bytes) number = number << 8 | static_cast<uint8_t>(byte);
  out += std::to_string(number);
  return {};
}

}  // namespace tenet::cli
