#include "protobuf/option_reader.h"

#include <algorithm>
#include <unordered_map>

#include "base/text.h"
#include "protobuf/options.h"

namespace tenet::protobuf {
namespace {

using Kind = Value::Kind;

Result<std::string> read_word(Cursor& cursor, std::string_view what) {
  const std::string_view word = cursor.word();
  if (word.empty()) return cursor.error(fmt::format("Expected {}.", what));
  return std::string(word);
}

Result<NamePart> read_name_part(Cursor& cursor) {
  const bool custom = cursor.take('(');
  TENET_ASSIGN(std::string text, read_word(cursor, "an option name"));
  if (custom) TENET_TRY(cursor.expect(')'));
  return NamePart{std::move(text), custom};
}

// A field name, `[an.extension]` or `[host/a.Type]`.
Result<std::string> read_key(Cursor& cursor) {
  if (!cursor.take('[')) {
    TENET_ASSIGN(NamePart part, read_name_part(cursor));
    return std::move(part.text);
  }
  TENET_ASSIGN(std::string name, read_word(cursor, "an extension name"));
  if (cursor.take('/')) {
    TENET_ASSIGN(const std::string type, read_word(cursor, "a type name"));
    name += "/" + type;
  }
  TENET_TRY(cursor.expect(']'));
  return "[" + name + "]";
}

class ValueReader {
 public:
  ValueReader(Cursor& cursor, const Limits& limits) : cursor_(cursor), limits_(limits) {}

  Result<Value> read(size_t depth) {
    if (depth > limits_.message_depth) {
      return over_limit("levels in an option's value", limits_.message_depth, "max-message-depth");
    }
    if (++count_ > limits_.enum_symbols) {
      return over_limit("values in an option", limits_.enum_symbols, "max-enum-symbols");
    }
    if (cursor_.take('{')) return read_map('}', depth);
    if (cursor_.take('<')) return read_map('>', depth);
    if (cursor_.take('[')) return read_list(depth);
    if (cursor_.at_string()) {
      TENET_ASSIGN(Literal literal, cursor_.string());
      return Value{Kind::string, std::move(literal.text)};
    }
    TENET_ASSIGN(std::string word, read_word(cursor_, "an option value"));
    const bool number = word[0] == '-' || (word[0] >= '0' && word[0] <= '9');
    if ((word.ends_with('e') || word.ends_with('E')) && cursor_.take('+')) {
      word.append("+").append(cursor_.word());
    }
    return Value{number ? Kind::number : Kind::word, std::move(word)};
  }

 private:
  Result<Value> read_list(size_t depth) {
    Value list{Kind::list};
    while (!cursor_.take(']')) {
      TENET_ASSIGN(list.items.emplace_back(), read(depth + 1));
      if (cursor_.peek() != ']') TENET_TRY(cursor_.expect(','));
    }
    return list;
  }

  Result<Value> read_map(char closer, size_t depth) {
    Value map{Kind::map};
    std::unordered_map<std::string, size_t> places;
    while (!cursor_.take(closer)) {
      TENET_ASSIGN(std::string key, read_key(cursor_));
      const char next = cursor_.peek();
      if (next != '{' && next != '<' && next != '[') TENET_TRY(cursor_.expect(':'));
      TENET_ASSIGN(Value value, read(depth + 1));
      const auto [place, is_new] = places.emplace(key, map.items.size());
      if (is_new) {
        value.key = std::move(key);
        map.items.push_back(std::move(value));
      } else {
        append_items(map.items[place->second], std::move(value));
      }
      if (!cursor_.take(',')) cursor_.take(';');
    }
    return map;
  }

  Cursor& cursor_;
  const Limits& limits_;
  size_t count_ = 0;
};

// The `.b.(c).d` after an option's name. A word takes in the dots around it.
Status read_path(Cursor& cursor, Option& option, const Limits& limits) {
  bool after_dot = !option.name.custom && option.name.text.ends_with('.');
  if (after_dot) option.name.text.pop_back();
  if (option.name.text.empty()) return cursor.error("Expected an option name.");
  while (after_dot || cursor.take('.')) {
    TENET_ASSIGN(NamePart part, read_name_part(cursor));
    after_dot = !part.custom && part.text.ends_with('.');
    if (after_dot) part.text.pop_back();
    if (option.path.size() + std::ranges::count(part.text, '.') >= limits.message_depth) {
      return over_limit("parts in an option's name", limits.message_depth, "max-message-depth");
    }
    if (part.custom) {
      option.path.push_back(std::move(part));
      continue;
    }
    for (const std::string_view name : split(part.text, '.')) {
      if (name.empty()) return cursor.error("Expected an option name.");
      option.path.push_back({std::string(name)});
    }
  }
  return {};
}

std::optional<int32_t> to_number(std::string_view word) {
  const bool hex = word.starts_with("0x") || word.starts_with("0X");
  const int base = hex ? 16 : word.starts_with('0') ? 8 : 10;
  if (hex) word.remove_prefix(2);
  int32_t number = 0;
  const auto [end, error] = std::from_chars(word.data(), word.data() + word.size(), number, base);
  if (error != std::errc() || end != word.data() + word.size()) return std::nullopt;
  return number;
}

Result<Range> read_range(Cursor& cursor) {
  if (cursor.at_string()) {
    TENET_ASSIGN(Literal name, cursor.string());
    return Range{.name = std::move(name.text)};
  }
  Cursor start = cursor;
  const std::string_view word = cursor.word();
  const auto first = to_number(word);
  if (!first) {
    // Editions write a reserved name without quotes.
    if (!word.empty() && word[0] >= 'A') return Range{.name = std::string(word), .bare = true};
    return start.error("Expected a 32-bit number or a name.");
  }
  Range range{*first};
  start = cursor;
  const std::string_view joint = cursor.word();
  if (joint.empty()) return range;
  const std::string_view last = cursor.word();
  range.last = last == "max" ? std::optional<int32_t>(max_field_number) : to_number(last);
  if (joint != "to" || !range.last) return start.error(R"(Expected "to" and a number or "max".)");
  return range;
}

}  // namespace

Result<Option> read_option(Cursor& cursor, const Limits& limits) {
  Option option;
  TENET_ASSIGN(option.name, read_name_part(cursor));
  TENET_TRY(read_path(cursor, option, limits));
  TENET_TRY(cursor.expect('='));
  if (option.name.text == "default" && cursor.at_string()) {
    TENET_ASSIGN(Literal literal, cursor.string());
    option.value = {Kind::string, std::move(literal.text)};
    option.as_bytes = std::move(literal.bytes);
    return option;
  }
  TENET_ASSIGN(option.value, ValueReader(cursor, limits).read(option.path.size()));
  return option;
}

Result<Options> read_option_list(Cursor& cursor, const Limits& limits) {
  Options options;
  TENET_TRY(cursor.expect('['));
  do {
    if (options.size() == limits.fields) return over_limit("options", limits.fields, "max-fields");
    TENET_ASSIGN(options.emplace_back(), read_option(cursor, limits));
  } while (cursor.take(','));
  TENET_TRY(cursor.expect(']'));
  return options;
}

Result<Ranges> read_ranges(Cursor& cursor, const Limits& limits) {
  Ranges ranges;
  do {
    if (ranges.items.size() == limits.fields) {
      return over_limit("ranges in a statement", limits.fields, "max-fields");
    }
    TENET_ASSIGN(ranges.items.emplace_back(), read_range(cursor));
  } while (cursor.take(','));
  if (cursor.peek() == '[') {
    TENET_ASSIGN(ranges.options, read_option_list(cursor, limits));
  }
  return ranges;
}

}  // namespace tenet::protobuf
