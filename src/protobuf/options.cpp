#include "protobuf/options.h"

#include <algorithm>
#include <unordered_map>
#include <unordered_set>

#include "protobuf/cursor.h"

namespace tenet::protobuf {
namespace {

using Kind = Value::Kind;

// Equal for values that differ only in the order of their keys.
std::string identity(const Value& value) {
  std::vector<std::string> parts;
  parts.reserve(value.items.size());
  for (const Value& item : value.items) parts.push_back(item.key + ":" + identity(item));
  if (value.kind == Kind::map) std::ranges::sort(parts);
  std::string text =
      fmt::format("{}.{}.{}(", static_cast<int>(value.kind), value.text.size(), value.text);
  for (const std::string& part : parts) text += part;
  return text + ")";
}

void remove_repeats(Value& list) {
  std::unordered_set<std::string> seen;
  std::erase_if(list.items, [&](const Value& item) { return !seen.insert(identity(item)).second; });
}

std::string escape_bytes(std::string_view bytes) {
  std::string text;
  for (const unsigned char c : bytes) {
    const bool plain = c >= ' ' && c <= '~' && c != '"' && c != '\\';
    text += plain ? std::string(1, static_cast<char>(c)) : fmt::format("\\{:03o}", c);
  }
  return text;
}

// Confluent quirk: only a string field's default is quoted. Where that would not parse again,
// Confluent refuses the file; we keep the quotes.
void settle_default(Option& option, std::string_view type) {
  Value& value = option.value;
  if (type == "string") {
    value.kind = Kind::string;
  } else if (value.kind != Kind::string || is_word(value.text)) {
    value.kind = find_scalar(type) != nullptr && type != "bool" ? Kind::number : Kind::word;
  } else if (type == "bytes") {
    value = {Kind::bytes, escape_bytes(option.as_bytes)};
  }
}

}  // namespace

const Value* find_option(const Options& options, std::string_view name) {
  const Value* found = nullptr;
  for (const Option& option : options) {
    if (!option.name.custom && option.name.text == name) found = &option.value;
  }
  return found;
}

bool is_named(const Option& option, std::string_view name) {
  const std::string_view own = option.name.text;
  return own.substr(own.starts_with('.') ? 1 : 0) == name;
}

void append_items(Value& target, Value more) {
  if (target.kind != Kind::list) {
    Value list{.kind = Kind::list, .key = std::exchange(target.key, {})};
    list.items.push_back(std::move(target));
    target = std::move(list);
  }
  if (more.kind == Kind::list) {
    std::ranges::move(more.items, std::back_inserter(target.items));
  } else {
    more.key.clear();
    target.items.push_back(std::move(more));
  }
}

std::span<const Value> items_of(const Value& value) {
  return value.kind == Kind::list ? std::span(value.items) : std::span(&value, 1);
}

void fold_path(Option& option) {
  for (; !option.path.empty(); option.path.pop_back()) {
    Value map{Kind::map};
    map.items.push_back(std::move(option.value));
    map.items.back().key = std::move(option.path.back().text);
    option.value = std::move(map);
  }
}

Option merge(std::span<const Option> settings) {
  const auto is_map = [](const Option& o) { return o.value.kind == Kind::map || !o.path.empty(); };
  if (!is_map(settings.back())) return settings.back();
  size_t first = settings.size();
  while (first > 0 && is_map(settings[first - 1])) --first;

  Option merged{settings.back().name, {Kind::map}};
  std::vector<Value>& items = merged.value.items;
  std::unordered_map<std::string, size_t> places;
  std::unordered_set<size_t> united;
  for (Option setting : settings.subspan(first)) {
    fold_path(setting);
    for (Value& item : setting.value.items) {
      const auto [place, is_new] = places.emplace(item.key, items.size());
      if (is_new) {
        items.push_back(std::move(item));
      } else {
        append_items(items[place->second], std::move(item));
        united.insert(place->second);
      }
    }
  }
  for (const size_t place : united) remove_repeats(items[place]);
  return merged;
}

std::optional<Option> merged_option(const Options& options, std::string_view name) {
  Options settings;
  for (const Option& option : options) {
    if (is_named(option, name)) settings.push_back(option);
  }
  if (settings.empty()) return std::nullopt;
  return merge(settings);
}

void settle_special_options(Field& field) {
  if (field.options.empty()) return;
  for (const std::string_view name : {"default", "json_name"}) {
    // Confluent quirk: a custom option of the same name counts as the built-in one.
    const auto matches = [&](const Option& option) {
      return option.name.text == name && option.path.empty() && option.value.kind != Kind::list &&
             option.value.kind != Kind::map;
    };
    const auto last = std::find_if(field.options.rbegin(), field.options.rend(), matches);
    if (last == field.options.rend()) continue;
    Option option = *last;
    std::erase_if(field.options, matches);
    option.name.custom = false;
    const std::string_view type = field.map_key.empty() ? field.type.text : std::string_view("map");
    settle_default(option, name == "default" ? type : "string");
    field.options.push_back(std::move(option));
  }
}

}  // namespace tenet::protobuf
