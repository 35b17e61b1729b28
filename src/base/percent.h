#pragma once

#include <charconv>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace tenet {

// Every byte but the unreserved characters of RFC 3986 becomes %XX.
std::string percent_encoded(std::string_view text);

// The byte of the %XX that starts `text`, if one does.
inline std::optional<uint8_t> percent_escape(std::string_view text) {
  if (text.size() < 3 || text[0] != '%') return std::nullopt;
  uint8_t byte = 0;
  const char* const end = &text[2] + 1;
  return std::from_chars(&text[1], end, byte, 16).ptr == end ? std::optional(byte) : std::nullopt;
}

// A '%' that starts no escape stays as it is.
std::string percent_decoded(std::string_view text);

}  // namespace tenet
