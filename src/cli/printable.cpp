#include "cli/printable.h"

#include <algorithm>
#include <bit>
#include <clocale>
#include <cwchar>

#include <fmt/core.h>

#include "base/text.h"

namespace tenet::cli {
namespace {

struct Character {
  std::string_view bytes;
  uint32_t code;
  bool is_valid;
};

// Removes the first character from `text`, or one byte if that starts none.
Character take_character(std::string_view& text) {
  const auto first = static_cast<uint8_t>(text.front());
  const auto length = static_cast<size_t>(std::countl_one(first));
  Character taken{text.substr(0, 1), first, length == 0};
  if (length >= 2 && is_valid_utf8(text.substr(0, length))) {
    taken = {text.substr(0, length), first & (0xffU >> length), true};
    for (const char next : taken.bytes.substr(1)) {
      taken.code = (taken.code << 6) | (static_cast<uint8_t>(next) & 0x3fU);
    }
  }
  text.remove_prefix(taken.bytes.size());
  return taken;
}

bool steers_terminal(uint32_t code) {
  return code < 0x20 || (code >= 0x7f && code < 0xa0) || (code >= 0x2028 && code <= 0x202e) ||
         (code >= 0x2066 && code <= 0x2069);
}

bool is_plain(std::string_view text) {
  return std::ranges::all_of(text, [](char c) { return c >= ' ' && c <= '~'; });
}

// Codes below `short_below` get the short escape.
std::string escaped(std::string_view text, std::string_view kept, uint32_t short_below) {
  if (is_plain(text)) return std::string(text);
  std::string out;
  while (!text.empty()) {
    const auto [bytes, code, is_valid] = take_character(text);
    if (is_valid && (!steers_terminal(code) || kept.find(bytes) != std::string_view::npos)) {
      out += bytes;
    } else if (!is_valid || code < short_below) {
      out += fmt::format("\\x{:02x}", code);
    } else {
      out += fmt::format("\\u{:04x}", code);
    }
  }
  return out;
}

}  // namespace

std::string printable(std::string_view text) { return escaped(text, "", 0x80); }

std::string printable_lines(std::string_view text) { return escaped(text, "\n\t", 0x80); }

std::string printable_json(std::string_view json) { return escaped(json, "\n\t\r", 0); }

size_t display_width(std::string_view text) {
  if (is_plain(text)) return text.size();
  static const locale_t utf8 = newlocale(LC_CTYPE_MASK, "C.UTF-8", nullptr);
  const locale_t before = uselocale(utf8);
  size_t width = 0;
  while (!text.empty()) {
    const int columns = wcwidth(static_cast<wchar_t>(take_character(text).code));
    width += columns < 0 ? 1 : static_cast<size_t>(columns);
  }
  uselocale(before);
  return width;
}

}  // namespace tenet::cli
