#include "base/syntax_error.h"

#include <algorithm>
#include <array>

#include <fmt/core.h>

#include "base/text.h"

namespace tenet {
namespace {

constexpr std::array<std::string_view, 5> double_quotes = {"“", "”", "„", "«", "»"};
constexpr std::array<std::string_view, 3> single_quotes = {"‘", "’", "‚"};

bool starts_character(char byte) { return (byte & 0xc0) != 0x80; }

std::string remark_on(std::string_view before, std::string_view in_line, std::string_view rest) {
  const auto starts_rest = [&](std::string_view mark) { return rest.starts_with(mark); };
  if (std::ranges::any_of(double_quotes, starts_rest) ||
      std::ranges::any_of(single_quotes, starts_rest)) {
    return R"( (the cause is typographic quotes: use straight ones, "))";
  }
  if (rest.starts_with("\u00a0")) return " (the cause is a no-break space: use a plain one)";
  if (rest.starts_with("//") || rest.starts_with("/*")) return " (comments are not allowed here)";
  if ((rest.starts_with('}') || rest.starts_with(']')) && trim(before).ends_with(',')) {
    return " (the cause is the comma before it)";
  }
  // A quote that was meant to close a string shows only further on.
  for (const std::string_view mark : double_quotes) {
    if (in_line.find(mark) == std::string_view::npos) continue;
    return fmt::format(R"( (the typographic quote {} may be the cause: only " ends a string))",
                       mark);
  }
  return {};
}

}  // namespace

SyntaxError SyntaxError::at(std::string_view text, size_t offset) {
  offset = std::min(offset, text.size());
  while (offset > 0 && offset < text.size() && !starts_character(text[offset])) --offset;
  const char line_end = text.find('\n') == std::string_view::npos ? '\r' : '\n';
  const std::string_view before = text.substr(0, offset);
  const std::string_view in_line = before.substr(before.rfind(line_end) + 1);
  return {.line = static_cast<size_t>(std::ranges::count(before, line_end)) + 1,
          .column = static_cast<size_t>(std::ranges::count_if(in_line, starts_character)) + 1,
          .remark = remark_on(before, in_line, text.substr(offset))};
}

}  // namespace tenet
