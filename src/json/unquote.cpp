#include "json/unquote.h"

#include <array>

#include "base/text.h"

namespace tenet::json {
namespace {

// By the letter after a backslash; 0 for any other letter.
constexpr std::array<char, 256> escaped_bytes = [] {
  constexpr std::string_view letters = R"(btnfr"\)";
  constexpr std::string_view bytes = "\b\t\n\f\r\"\\";
  std::array<char, 256> table{};
  for (size_t i = 0; i < letters.size(); ++i) table[static_cast<uint8_t>(letters[i])] = bytes[i];
  return table;
}();

}  // namespace

std::optional<Unquoted> unquote(std::string_view json) {
  if (!json.starts_with('"')) return std::nullopt;
  std::string text(json.size(), '\0');
  char* to = text.data();
  unsigned all_bits = 0;
  for (size_t at = 1; at < json.size(); ++at) {
    char byte = json[at];
    if (byte == '\\') {
      if (++at == json.size()) break;
      byte = escaped_bytes[static_cast<unsigned char>(json[at])];
      if (byte == 0) break;
    } else if (byte == '"') {
      text.resize(to - text.data());
      if (all_bits >= 0x80 && !is_valid_utf8(text)) break;
      return Unquoted{std::move(text), json.substr(0, at + 1)};
    } else if (static_cast<unsigned char>(byte) < 0x20) {
      break;
    }
    all_bits |= static_cast<unsigned char>(byte);
    *to++ = byte;
  }
  return std::nullopt;
}

}  // namespace tenet::json
