// Inline tags live in the options `confluent.message_meta` and `confluent.field_meta`.
#include <algorithm>
#include <array>

#include "base/text.h"
#include "format/tag_list.h"
#include "protobuf/options.h"
#include "protobuf/printer.h"
#include "protobuf/program.h"
#include "protobuf/protobuf.h"

namespace tenet::protobuf {
namespace {

using Kind = Value::Kind;
using Tags = std::vector<std::string>;

std::string_view meta_name(EntityType type) {
  return type == EntityType::record ? "confluent.message_meta" : "confluent.field_meta";
}

Tags tags_in(const std::optional<Option>& meta) {
  const Value* listed = meta ? meta->value.find("tags") : nullptr;
  if (listed == nullptr) return {};
  Tags tags;
  for (const Value& tag : items_of(*listed)) tags.push_back(tag.text);
  keep_distinct(tags);
  return tags;
}

void collect(const Scope& scope, std::string_view path, std::vector<EntityTags>& found) {
  const auto add = [&](std::string_view outer, const auto& entity, EntityType type) {
    Tags tags = tags_in(merged_option(entity.options, meta_name(type)));
    if (!tags.empty()) found.push_back({qualify(outer, entity.name), type, std::move(tags)});
  };
  for (const Message& message : scope.messages) {
    const std::string inner = qualify(path, message.name);
    add(path, message, EntityType::record);
    for_each_field(message, [&](const Field& field) { add(inner, field, EntityType::field); });
    collect(message, inner, found);
  }
}

template <class Item>
Item* find_named(std::vector<Item>& items, std::string_view name) {
  const auto found = std::ranges::find(items, name, &Item::name);
  return found == items.end() ? nullptr : &*found;
}

// "Outer.Inner", "Outer.field" or "Outer.oneof.field".
Options* find_entity(File& file, const EntityTags& entity, Budget& budget) {
  std::string_view path = entity.path;
  if (path.starts_with('.')) path.remove_prefix(1);
  const std::vector<std::string_view> names = split(path, '.');
  const bool is_field = entity.type == EntityType::field;
  const size_t outer_names = names.size() - (is_field ? 1 : 0);
  Scope* scope = &file;
  Message* message = nullptr;
  size_t matched = 0;
  for (; matched < outer_names && budget.spend(scope->messages.size()); ++matched) {
    Message* inner = find_named(scope->messages, names[matched]);
    if (inner == nullptr) break;
    scope = message = inner;
  }
  if (message == nullptr || matched + (is_field ? 1 : 0) < outer_names) return nullptr;
  if (!is_field) return &message->options;

  const bool names_oneof = matched < outer_names;
  if (!budget.spend(message->fields.size())) return nullptr;
  Field* field = names_oneof ? nullptr : find_named(message->fields, names.back());
  for (Oneof& oneof : message->oneofs) {
    if (field != nullptr || !budget.spend(1 + oneof.fields.size())) break;
    if (!names_oneof || oneof.name == names[matched])
      field = find_named(oneof.fields, names.back());
  }
  return field != nullptr ? &field->options : nullptr;
}

// Confluent quirk: an edited entity's options come out in the order of a Java hash table.
void shuffle_like_confluent(Options& options) {
  constexpr size_t table_size = 16;
  std::array<Options, table_size + 1> buckets;
  for (Option& option : options) {
    const std::string& name = option.name.text;
    uint32_t hash = 0;
    for (const unsigned char c : name) hash = 31 * hash + c;
    const bool stays_last = name == "default" || name == "json_name";
    buckets[stays_last ? table_size : (hash ^ hash >> 16) % table_size].push_back(
        std::move(option));
  }
  options.clear();
  for (Options& bucket : buckets) std::ranges::move(bucket, std::back_inserter(options));
}

void edit(Options& options, EntityType type, const Tags& added, const Tags& removed) {
  const std::string_view name = meta_name(type);
  std::optional<Option> meta = merged_option(options, name);
  Tags tags = tags_in(meta);
  tags.insert(tags.end(), added.begin(), added.end());
  Value list{.kind = Kind::list, .key = "tags"};
  keep_distinct(tags, removed);
  for (std::string& tag : tags) list.items.push_back({Kind::string, std::move(tag)});

  if (!meta || meta->value.kind != Kind::map) meta = Option{{"", true}, {Kind::map}};
  meta->name.text = name;
  std::vector<Value>& items = meta->value.items;
  const auto old_list = std::ranges::find(items, "tags", &Value::key);
  const auto place = old_list == items.end() ? old_list : items.erase(old_list);
  if (!list.items.empty()) items.insert(place, std::move(list));
  std::erase_if(options, [&](const Option& option) { return is_named(option, name); });
  if (!items.empty()) options.push_back(std::move(*meta));
}

}  // namespace

Result<std::vector<EntityTags>> inline_tags(const Schema& schema) {
  std::vector<EntityTags> found;
  collect(schema.program().file(), "", found);
  return found;
}

Result<std::string> edit_tags(const Schema& schema, const TagEdits& edits) {
  struct Change {
    EntityType type;
    Tags added;
    Tags removed;
  };
  const Limits& limits = schema.program().limits;
  File file = schema.program().file();
  Budget budget = schema.program().budget();
  std::unordered_map<Options*, Change> changes;
  for (const auto* entities : {&edits.add, &edits.remove}) {
    for (const EntityTags& entity : *entities) {
      Options* options = find_entity(file, entity, budget);
      if (budget.used_up()) return budget.exceeded();
      if (options == nullptr) {
        return fail(Code::invalid_schema, "The schema has no {} at the path '{}'",
                    entity.type == EntityType::field ? "field" : "message", excerpt(entity.path));
      }
      Change& change = changes.try_emplace(options, Change{entity.type}).first->second;
      Tags& tags = entities == &edits.add ? change.added : change.removed;
      tags.insert(tags.end(), entity.tags.begin(), entity.tags.end());
    }
  }
  for (const auto& [options, change] : changes) {
    edit(*options, change.type, change.added, change.removed);
    for (Option& option : *options) {
      // Folding would lose the parentheses of `(a).(b)`.
      if (std::ranges::none_of(option.path, &NamePart::custom)) fold_path(option);
    }
    shuffle_like_confluent(*options);
  }
  return print(file, limits);
}

}  // namespace tenet::protobuf
