#include "base/controls.h"

#include <cstdint>

#include "base/text.h"

namespace tenet {

std::string without_controls(std::string_view text) {
  const bool is_utf8 = is_valid_utf8(text);
  std::string line;
  for (const char c : text) {
    const auto byte = static_cast<uint8_t>(c);
    if (line.ends_with('\xC2') && byte < 0xA0) {
      line.back() = ' ';
    } else {
      line += byte < ' ' || byte == 0x7F || (byte > 0x7F && !is_utf8) ? ' ' : c;
    }
  }
  return line;
}

}  // namespace tenet
