#include "protobuf/cursor.h"

#include <algorithm>
#include <array>
#include <charconv>

#include "base/syntax_error.h"

namespace tenet::protobuf {
namespace {

constexpr auto word_characters = [] {
  std::array<bool, 256> table{};
  for (int c = 'a'; c <= 'z'; ++c) table[c] = table[c - 'a' + 'A'] = true;
  for (const unsigned char c : std::string_view("0123456789_-.")) table[c] = true;
  return table;
}();

bool in_word(char c) { return word_characters[static_cast<unsigned char>(c)]; }

bool is_blank(char c) { return c == ' ' || (c >= '\t' && c <= '\r'); }

}  // namespace

void Cursor::skip_blanks() {
  while (next_ < text_.size()) {
    if (is_blank(text_[next_])) {
      ++next_;
    } else if (text_[next_] != '/') {
      return;
    } else if (text_.substr(next_, 2) == "//") {
      next_ = std::min(text_.find('\n', next_), text_.size());
    } else {
      // The '/' of an unclosed comment is left for the caller to refuse.
      if (text_.substr(next_, 2) != "/*") return;
      const size_t end = text_.find("*/", next_ + 2);
      if (end == std::string_view::npos) return;
      next_ = end + 2;
    }
  }
}

size_t Cursor::offset() {
  skip_blanks();
  return next_;
}

bool Cursor::at_end() { return offset() == text_.size(); }

char Cursor::peek() { return at_end() ? '\0' : text_[next_]; }

bool Cursor::at_string() { return peek() == '"' || peek() == '\''; }

bool Cursor::take(char symbol) {
  if (peek() != symbol) return false;
  ++next_;
  return true;
}

Status Cursor::expect(char symbol) {
  if (take(symbol)) return {};
  return error(fmt::format("Expected \"{}\".", symbol));
}

std::string_view Cursor::word() {
  const size_t start = offset();
  while (next_ < text_.size() && in_word(text_[next_])) ++next_;
  return text_.substr(start, next_ - start);
}

Result<Literal> Cursor::string() {
  Literal literal;
  while (at_string()) {
    const size_t start = next_;
    const char quote = text_[next_++];
    while (next_ < text_.size() && text_[next_] != quote) {
      const char c = text_[next_++];
      if (c == '\\' && next_ < text_.size()) {
        read_escape(literal);
      } else {
        literal.text += c;
        literal.bytes += c;
      }
    }
    if (next_ == text_.size()) return error_at(text_, start, "This string is never closed.");
    ++next_;
  }
  return literal;
}

// Confluent quirks: "\303" is the character U+00C3, and "\u00e9" is the text "u00e9".
void Cursor::read_escape(Literal& literal) {
  const bool hex = text_[next_] == 'x' || text_[next_] == 'X';
  const std::string_view digits = hex ? text_.substr(next_ + 1, 2) : text_.substr(next_, 3);
  unsigned code = 0;
  const auto [end, failure] =
      std::from_chars(digits.data(), digits.data() + digits.size(), code, hex ? 16 : 8);
  if (failure != std::errc()) {
    const size_t named = std::string_view("abfnrtv").find(text_[next_]);
    const char c = named == std::string_view::npos ? text_[next_] : "\a\b\f\n\r\t\v"[named];
    literal.text += c;
    literal.bytes += c;
    ++next_;
    return;
  }
  next_ = end - text_.data();
  literal.bytes += static_cast<char>(code);
  if (code >= 0x80) literal.text += static_cast<char>(0xC0 | code >> 6);
  literal.text += static_cast<char>(code >= 0x80 ? 0x80 | (code & 0x3F) : code);
}

Failure Cursor::error(std::string_view cause) { return error_at(text_, offset(), cause); }

bool is_word(std::string_view text) { return !text.empty() && std::ranges::all_of(text, in_word); }

Failure error_at(std::string_view text, size_t offset, std::string_view cause) {
  const auto [line, column, remark] = SyntaxError::at(text, offset);
  return fail(Code::invalid_schema, "Invalid Protobuf schema at line {}, column {}: {}{}", line,
              column, cause, remark);
}

}  // namespace tenet::protobuf
