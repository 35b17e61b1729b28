#include "protobuf/plain_member.h"

#include <algorithm>

#include "base/text.h"

namespace tenet::protobuf {
namespace {

bool is_capital(char c) { return c >= 'A' && c <= 'Z'; }

// `word` is one of the cursor's, so it has only letters, digits, '_', '-' and '.'.
bool is_identifier(std::string_view word) {
  return !word.empty() && word[0] >= 'A' &&
         std::ranges::none_of(word, [](char c) { return c == '-' || c == '.'; });
}

// No keyword has a capital letter.
bool is_plain_type(std::string_view word) {
  if (find_scalar(word) != nullptr) return true;
  if (word.starts_with('.')) word.remove_prefix(1);
  return std::ranges::any_of(word, is_capital) &&
         std::ranges::all_of(split(word, '.'), is_identifier);
}

bool allows(Syntax syntax, Label label) {
  if (label == Label::repeated) return true;
  if (syntax == Syntax::edition_2023) return label == Label::none;
  return label != (syntax == Syntax::proto3 ? Label::required : Label::none);
}

Label label_named(std::string_view word) {
  if (word == "repeated") return Label::repeated;
  if (word == "optional") return Label::optional;
  return word == "required" ? Label::required : Label::none;
}

// The `name = 3` that follows a type.
std::optional<PlainMember> take_named(std::string_view type, Cursor ahead, Cursor& cursor) {
  if (!is_plain_type(type)) return std::nullopt;
  const std::string_view name = ahead.word();
  std::optional<PlainMember> member = take_plain_constant(name, ahead);
  if (!member) return std::nullopt;
  member->type = type;
  member->type_start = type.begin();
  cursor = ahead;
  return member;
}

std::optional<PlainMember> take_map(std::string_view first, Cursor& cursor) {
  Cursor ahead = cursor;
  if (!ahead.take('<')) return std::nullopt;
  const std::string_view key = ahead.word();
  if (!is_map_key(key) || !ahead.take(',')) return std::nullopt;
  const std::string_view type = ahead.word();
  if (!ahead.take('>')) return std::nullopt;
  std::optional<PlainMember> member = take_named(type, ahead, cursor);
  if (!member) return std::nullopt;
  member->map_key = key;
  member->type_start = first.begin();
  return member;
}

}  // namespace

std::optional<PlainMember> take_plain_constant(std::string_view first, Cursor& cursor) {
  Cursor ahead = cursor;
  if (!is_identifier(first) || !ahead.take('=')) return std::nullopt;
  const std::string_view digits = ahead.word();
  const bool decimal = digits == "0" || (!digits.empty() && digits[0] > '0');
  const auto number = decimal ? parse_integer<int32_t>(digits) : std::nullopt;
  if (!number || (ahead.peek() != ';' && ahead.peek() != '[')) return std::nullopt;
  cursor = ahead;
  return PlainMember{first, *number};
}

std::optional<PlainMember> take_plain_alternative(std::string_view first, Cursor& cursor) {
  return take_named(first, cursor, cursor);
}

std::optional<PlainMember> take_plain_field(std::string_view first, Cursor& cursor, Syntax syntax) {
  if (first == "map") return take_map(first, cursor);
  const Label label = label_named(first);
  if (!allows(syntax, label)) return std::nullopt;
  Cursor ahead = cursor;
  const std::string_view type = label == Label::none ? first : ahead.word();
  std::optional<PlainMember> member = take_named(type, ahead, cursor);
  if (member) member->label = label;
  return member;
}

}  // namespace tenet::protobuf
