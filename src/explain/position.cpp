#include "explain/position.h"

#include <algorithm>
#include <cctype>

#include "base/syntax_error.h"
#include "base/text.h"
#include "explain/json_text.h"
#include "json/parse.h"
#include "jsonschema/uri.h"

namespace tenet::explain {
namespace {

using Offset = std::optional<size_t>;
constexpr size_t npos = std::string_view::npos;

// What stands between the first `lead` and the next of `ends`; empty if there is no `lead`.
std::string_view after(std::string_view text, std::string_view lead, std::string_view ends) {
  const size_t start = text.find(lead);
  if (start == npos) return {};
  text.remove_prefix(start + lead.size());
  return text.substr(0, text.find_first_of(ends));
}

std::optional<Position> stated_position(std::string_view message) {
  const auto line = parse_integer<size_t>(after(message, " at line ", ","));
  const auto column = parse_integer<size_t>(after(message, ", column ", ":"));
  if (!line || !column) return std::nullopt;
  return Position{*line, *column};
}

// As far as the pointer can be followed: in a message it may be cut short, or have a space.
Offset pointer_offset(const JsonSpan& root, std::string_view message) {
  if (message.find(" at #") == npos) return std::nullopt;
  const JsonSpan* span = &root;
  for (const std::string_view token : split(after(message, " at #/", " "), '/')) {
    const auto index = parse_integer<size_t>(token);
    const JsonSpan* next = span->find(jsonschema::unescaped_pointer_token(token));
    if (span->opener == '[' && index && *index < span->parts.size()) next = &span->parts[*index];
    if (next == nullptr) break;
    span = next;
  }
  return span->member_begin;
}

const JsonSpan* find_record(const JsonText& json, const JsonSpan& span, std::string_view name) {
  const std::string own = json.string(span.find("name"));
  if (span.find("fields") && (name == own || name.ends_with("." + own))) return &span;
  for (const JsonSpan& part : span.parts) {
    if (const JsonSpan* found = find_record(json, part, name)) return found;
  }
  return nullptr;
}

// Avro says "in field 'a' of record 'R'", or gives the field's number.
Offset field_offset(const JsonText& json, std::string_view message) {
  const std::string_view field = after(message, ", in field ", " ");
  const JsonSpan* record = find_record(json, json.root(), after(message, " of record '", "'"));
  if (field.empty() || record == nullptr) return std::nullopt;
  size_t number = 0;
  for (const JsonSpan& entry : record->find("fields")->parts) {
    if (field == std::to_string(++number) || field == "'" + json.string(entry.find("name")) + "'") {
      return entry.begin;
    }
  }
  return record->begin;
}

// The first word that the message quotes, where it stands by itself.
Offset word_offset(std::string_view text, std::string_view message) {
  const size_t quote = message.find_first_of("'\"");
  if (quote == npos) return std::nullopt;
  std::string_view word = after(message, message.substr(quote, 1), message.substr(quote, 1));
  const auto in_word = [&](size_t at) {
    return at < text.size() &&
           (std::isalnum(static_cast<unsigned char>(text[at])) != 0 || text[at] == '_');
  };
  // A message may give a name in full that the text does not.
  for (; !word.empty(); word = word.substr(std::min(word.find('.'), word.size() - 1) + 1)) {
    for (size_t at = text.find(word); at != npos; at = text.find(word, at + 1)) {
      if (!in_word(at - 1) && !in_word(at + word.size())) return at;
    }
  }
  return std::nullopt;
}

Offset offset_of_error(Format format, std::string_view text, std::string_view message) {
  if (format != Format::protobuf && json::parse(text, {.comments = true, .non_finite = true})) {
    const JsonText json(text);
    const Offset found =
        format == Format::json ? pointer_offset(json.root(), message) : field_offset(json, message);
    if (found) return found;
  }
  return word_offset(text, message);
}

}  // namespace

std::optional<Position> position_of_error(Format format, std::string_view text,
                                          std::string_view message) {
  if (message.find("In reference '") != npos || message.find("In the reference '") != npos) {
    return std::nullopt;
  }
  if (const auto stated = stated_position(message)) return stated;
  text = without_byte_order_mark(text);
  const Offset offset = offset_of_error(format, text, message);
  if (!offset) return std::nullopt;
  const SyntaxError place = SyntaxError::at(text, *offset);
  return Position{place.line, place.column};
}

}  // namespace tenet::explain
