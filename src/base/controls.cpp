#include "base/controls.h"

#include <cstdint>

#include "base/text.h"

namespace tenet {
namespace {

// How many bytes the control character at the start of `rest` takes, or 0 if there is none.
size_t control_bytes(std::string_view rest) {
  const auto byte = static_cast<uint8_t>(rest.front());
  if (byte < ' ' || byte == 0x7F) return 1;
  return byte == 0xC2 && rest.size() > 1 && (static_cast<uint8_t>(rest[1]) & 0xE0) == 0x80 ? 2 : 0;
}

}  // namespace

bool has_control_character(std::string_view text) {
  for (; !text.empty(); text.remove_prefix(1)) {
    if (control_bytes(text) > 0) return true;
  }
  return false;
}

std::string without_controls(std::string_view text) {
  const bool is_utf8 = is_valid_utf8(text);
  std::string line;
  while (!text.empty()) {
    const size_t control = control_bytes(text);
    line += control > 0 || (!is_utf8 && (text.front() & 0x80) != 0) ? ' ' : text.front();
    text.remove_prefix(control > 0 ? control : 1);
  }
  return line;
}

}  // namespace tenet
