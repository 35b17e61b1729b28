#include "codegen/source_text.h"

#include <fmt/core.h>

#include "base/text.h"

namespace tenet::codegen {
namespace {

constexpr size_t line_bytes = 88;

// Control characters could end a comment, and those that reorder text could disguise code.
std::string with_plain_spaces(std::string_view text) {
  std::string plain;
  for (size_t i = 0; i < text.size(); ++i) {
    const std::string_view three = text.substr(i, 3);
    const bool reorders = (three >= "\xE2\x80\xA8" && three <= "\xE2\x80\xAE") ||
                          (three >= "\xE2\x81\xA6" && three <= "\xE2\x81\xA9");
    plain += reorders || static_cast<uint8_t>(text[i]) < 0x20 || text[i] == 0x7F ? ' ' : text[i];
    if (reorders) i += 2;
  }
  return plain;
}

}  // namespace

std::string string_literal(std::string_view bytes) {
  std::string text = "\"";
  size_t line_start = 0;
  for (const char byte : bytes) {
    if (text.size() - line_start > line_bytes) {
      text += "\"\n    \"";
      line_start = text.size();
    }
    // Two question marks could start a trigraph.
    if (byte == '"' || byte == '\\' || byte == '?') text += '\\';
    const auto code = static_cast<uint8_t>(byte);
    text += code >= 0x20 && code < 0x7F ? std::string(1, byte) : fmt::format("\\{:03o}", code);
  }
  return text + '"';
}

std::string comment(std::string_view text, std::string_view indent) {
  std::string lines;
  std::string line;
  const auto end_line = [&] {
    // A backslash at the end would make the next line part of the comment.
    if (line.ends_with('\\') || line.ends_with("?\?/")) line += '.';
    if (!line.empty()) lines += fmt::format("{}//{}\n", indent, line);
    line.clear();
  };
  const std::string plain = with_plain_spaces(text);
  for (const std::string_view word : split(plain, ' ')) {
    if (line.size() + word.size() > line_bytes) end_line();
    if (!word.empty()) line.append(" ").append(word);
  }
  end_line();
  return lines;
}

}  // namespace tenet::codegen
