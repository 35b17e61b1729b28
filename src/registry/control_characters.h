// Names may not hold what could steer a terminal or split a line.
#pragma once

#include <algorithm>
#include <string_view>
#include <utility>

namespace tenet::registry {

// ASCII's, and U+0080 to U+009F.
inline bool has_control_character(std::string_view text) {
  unsigned char previous = 0;
  return std::ranges::any_of(text, [&](unsigned char byte) {
    return byte < 0x20 || byte == 0x7F || (std::exchange(previous, byte) == 0xC2 && byte < 0xA0);
  });
}

}  // namespace tenet::registry
