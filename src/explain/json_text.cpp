#include "explain/json_text.h"

#include <algorithm>

#include "base/text.h"
#include "json/parse.h"
#include "json/writer.h"

namespace tenet::explain {
namespace {

std::string unquoted(std::string_view literal) {
  if (literal.size() < 2 || literal.front() != '"') return "";
  if (literal.find('\\') == std::string_view::npos) {
    return std::string(literal.substr(1, literal.size() - 2));
  }
  Result<json::Value> value = json::parse(literal);
  return value ? std::move(*value->if_string()) : "";
}

// Finds where values begin and end, which the parser does not tell. It checks nothing, and
// recurses no deeper than the parser did.
class Scanner {
 public:
  explicit Scanner(std::string_view text)
      : text_(text), at_(text.size() - without_byte_order_mark(text).size()) {}

  JsonSpan value() {
    JsonSpan span;
    span.opener = next();
    span.begin = span.member_begin = at_;
    if (span.opener == '{' || span.opener == '[') {
      ++at_;
      while (next() != '}' && next() != ']' && at_ < text_.size()) {
        span.parts.push_back(span.opener == '{' ? member() : value());
      }
      move_to(at_ + 1);
    } else if (span.opener == '"') {
      for (++at_; at_ < text_.size() && text_[at_] != '"'; ++at_) at_ += text_[at_] == '\\' ? 1 : 0;
      move_to(at_ + 1);
    } else {
      move_to(text_.find_first_of(" \t\r\n,]}/", at_ + 1));
    }
    span.end = at_;
    return span;
  }

 private:
  JsonSpan member() {
    const JsonSpan key = value();
    JsonSpan span = value();
    span.key = unquoted(text_.substr(key.begin, key.end - key.begin));
    span.member_begin = key.begin;
    return span;
  }

  void move_to(size_t offset) { at_ = std::min(offset, text_.size()); }

  // Skips blanks, separators and comments. Zero at the end.
  char next() {
    while (true) {
      move_to(text_.find_first_not_of(" \t\r\n,:", at_));
      const std::string_view rest = text_.substr(at_);
      if (!rest.starts_with('/')) return rest.empty() ? '\0' : rest.front();
      const std::string_view closer = rest.starts_with("/*") ? "*/" : "\n";
      move_to(text_.find(closer, at_ + 2));
      move_to(at_ + closer.size());
    }
  }

  std::string_view text_;
  size_t at_;
};

}  // namespace

const JsonSpan* JsonSpan::find(std::string_view member_key) const {
  const auto found = std::ranges::find(parts.rbegin(), parts.rend(), member_key, &JsonSpan::key);
  return opener != '{' || found == parts.rend() ? nullptr : &*found;
}

JsonText::JsonText(std::string_view text) : edits_(text), root_(Scanner(text).value()) {
  const bool is_compact =
      !root_.parts.empty() && edits_.gap_before(root_.parts.back().begin).empty();
  space_ = is_compact ? "" : " ";
}

std::string JsonText::string(const JsonSpan* value) const {
  return value == nullptr ? "" : unquoted(source(*value));
}

std::string JsonText::spaced(std::string_view json) const {
  std::string text;
  bool in_string = false;
  for (size_t i = 0; i < json.size(); ++i) {
    const char c = json[i];
    if (!in_string && (c == '/' || c <= ' ')) return std::string(json);
    text += c;
    if (c == '"') in_string = !in_string;
    if (c == '\\') text += json.substr(++i, 1);
    if (!in_string && (c == ':' || c == ',')) text += space_;
  }
  return text;
}

std::string_view JsonText::gap_in(const JsonSpan& whole) const {
  const std::string_view gap =
      whole.parts.empty() ? "" : edits_.gap_before(whole.parts.back().member_begin);
  return gap.empty() && whole.parts.size() < 2 ? space_ : gap;
}

bool JsonText::replace(const JsonSpan& value, std::string_view json) {
  return edits_.replace(value, json);
}

bool JsonText::set_member(const JsonSpan& object, std::string_view key, std::string_view json) {
  if (const JsonSpan* member = object.find(key)) return replace(*member, json);
  if (!added_members_.emplace(&object, key).second) return false;
  std::string member;
  json::Writer(member).key(key);
  return append_item(object, member.append(space_).append(json));
}

bool JsonText::append_item(const JsonSpan& array, std::string_view json) {
  if (shrunk_.contains(&array)) return false;
  const bool is_first = grown_.insert(&array).second && array.parts.empty();
  std::string addition(is_first ? "" : ",");
  addition.append(is_first ? "" : gap_in(array)).append(json);
  return edits_.insert(array.parts.empty() ? array.begin + 1 : array.parts.back().end, addition);
}

bool JsonText::append_to_member(const JsonSpan& object, std::string_view key,
                                std::string_view json) {
  const JsonSpan* array = object.find(key);
  if (array != nullptr && array->opener == '[') return append_item(*array, json);
  return set_member(object, key, fmt::format("[{}]", json));
}

bool JsonText::wrap_in_array(const JsonSpan& value, std::string_view json) {
  return replace(value, fmt::format("[{},{}{}]", source(value), space_, json));
}

// One part of a whole at a time, so that the comma to drop with it is always there.
bool JsonText::erase(const JsonSpan& whole, const JsonSpan& part) {
  if (grown_.contains(&whole) || !shrunk_.insert(&whole).second) return false;
  if (&part != &whole.parts.front()) return edits_.replace({(&part - 1)->end, part.end}, "");
  return edits_.replace(
      {part.member_begin, whole.parts.size() > 1 ? whole.parts[1].member_begin : part.end}, "");
}

bool JsonText::erase_member(const JsonSpan& object, std::string_view key) {
  const JsonSpan* member = object.find(key);
  return member != nullptr && erase(object, *member);
}

}  // namespace tenet::explain
