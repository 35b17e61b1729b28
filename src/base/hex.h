#pragma once

#include <string>
#include <string_view>

namespace tenet {

// Two lower-case digits for each byte.
inline std::string hex_of(std::string_view bytes) {
  constexpr std::string_view digits = "0123456789abcdef";
  std::string text;
  for (const unsigned char byte : bytes) text.append({digits[byte >> 4], digits[byte & 0xF]});
  return text;
}

}  // namespace tenet
