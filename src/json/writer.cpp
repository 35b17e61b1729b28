#include "json/writer.h"

#include <array>
#include <charconv>

namespace tenet::json {
namespace {

// The letter after the backslash, or 0 for a byte that stands for itself.
constexpr std::array<char, 256> escapes = [] {
  std::array<char, 256> table{};
  for (size_t control = 0; control < 0x20; ++control) table[control] = 'u';
  table['\b'] = 'b';
  table['\t'] = 't';
  table['\n'] = 'n';
  table['\f'] = 'f';
  table['\r'] = 'r';
  table['"'] = '"';
  table['\\'] = '\\';
  return table;
}();

constexpr size_t longest_escape = 6;

char* escape(std::string_view text, char* to) {
  for (const char byte : text) {
    const char letter = escapes[static_cast<unsigned char>(byte)];
    if (letter == 0) {
      *to++ = byte;
      continue;
    }
    *to++ = '\\';
    *to++ = letter;
    if (letter != 'u') continue;
    for (const int digit : {0, 0, byte >> 4, byte & 0xF}) *to++ = "0123456789ABCDEF"[digit];
  }
  return to;
}

}  // namespace

Writer& Writer::integer(int64_t value) {
  std::array<char, 24> digits;
  const char* end = std::to_chars(digits.begin(), digits.end(), value).ptr;
  return raw({digits.data(), end});
}

Writer& Writer::string(std::string_view text) {
  separate();
  out_ += '"';
  // Schema text has a quote every few bytes, so appending run by run would be slow.
  constexpr size_t block_bytes = 512;
  std::array<char, block_bytes * longest_escape> block;
  for (size_t at = 0; at < text.size(); at += block_bytes) {
    const char* end = escape(text.substr(at, block_bytes), block.data());
    out_.append(block.data(), end - block.data());
  }
  return close('"');
}

Writer& Writer::value(const Value& value) {
  switch (value.kind()) {
    case Value::Kind::null: return null();
    case Value::Kind::boolean: return boolean(*value.if_bool());
    case Value::Kind::number: return raw(value.if_number()->text);
    case Value::Kind::string: return string(*value.if_string());
    case Value::Kind::array:
      begin_array();
      for (const Value& item : *value.if_array()) this->value(item);
      return end_array();
    case Value::Kind::object:
      begin_object();
      for (const Member& member : *value.if_object()) key(member.key).value(member.value);
      return end_object();
  }
  return *this;
}

std::string to_text(const Value& value) {
  std::string text;
  Writer(text).value(value);
  return text;
}

}  // namespace tenet::json
