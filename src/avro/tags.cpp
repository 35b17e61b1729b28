// Inline tags: the property "confluent:tags" of records and fields.
#include <algorithm>
#include <unordered_map>

#include "avro/avro.h"
#include "avro/outline.h"
#include "format/tag_list.h"
#include "json/bare_text.h"

namespace tenet::avro {
namespace {

constexpr std::string_view tags_key = "confluent:tags";

using Tags = std::vector<std::string>;

Tags tags_in(const json::Object& properties) {
  const auto found = std::ranges::find(properties, tags_key, &json::Member::key);
  if (found == properties.end() || found->value.if_array() == nullptr) return {};
  Tags tags;
  for (const json::Value& tag : *found->value.if_array()) {
    tags.push_back(json::bare_text(tag));
  }
  keep_distinct(tags);
  return tags;
}

void set_tags(json::Object& properties, const Tags& tags) {
  json::Value object(std::move(properties));
  if (tags.empty()) {
    object.erase(tags_key);
  } else {
    object.set(tags_key, json::Array(tags.begin(), tags.end()));
  }
  properties = std::move(*object.if_object());
}

struct Collector {
  const Schema& schema;
  std::vector<bool> seen;
  std::vector<EntityTags> found;
  size_t path_bytes = 0;

  // Every field's path repeats the name of its record, however long that is.
  [[nodiscard]] bool overflowed() const { return path_bytes > Limits().request_bytes; }

  void visit(NodeId id) {
    if (seen[id]) return;
    seen[id] = true;
    const Node& node = schema[id];
    if (node.type == Type::array || node.type == Type::map) visit(node.element);
    for (const NodeId branch : node.branches) visit(branch);
    if (node.type != Type::record) return;
    if (Tags tags = tags_in(node.properties); !tags.empty()) {
      found.push_back({node.name, EntityType::record, std::move(tags)});
    }
    for (const Field& field : node.fields) {
      if (Tags tags = tags_in(field.properties); !tags.empty() && !overflowed()) {
        found.push_back({node.name + "." + field.name, EntityType::field, std::move(tags)});
        path_bytes += found.back().path.size();
      }
      visit(field.type);
    }
  }
};

// Edits a copy of the records that the schema's own text defines.
class TagEditor {
 public:
  explicit TagEditor(const Schema& schema)
      : nodes_(schema.nodes().begin(), schema.nodes().end()), root_(schema.root()) {
    // As in Confluent, a short name means the outermost record that has it.
    const std::vector<Definition> definitions = *outline(schema, References::named);
    for (const Definition& definition : definitions) {
      const Node& node = nodes_[definition.node];
      if (node.type != Type::record) continue;
      for (const std::string_view name : {node.short_name(), std::string_view(node.name)}) {
        Definition& known = records_.try_emplace(name, definition).first->second;
        if (definition.depth < known.depth) known = definition;
      }
    }
  }

  Result<std::string> apply(const TagEdits& edits) && {
    for (const EntityTags& entity : edits.add) TENET_TRY(note(entity, &Change::add));
    for (const EntityTags& entity : edits.remove) TENET_TRY(note(entity, &Change::remove));
    for (const auto& [properties, change] : changes_) {
      Tags tags = tags_in(*properties);
      tags.insert(tags.end(), change.add.begin(), change.add.end());
      keep_distinct(tags, change.remove);
      set_tags(*properties, tags);
    }
    return canonical_text(Schema(std::move(nodes_), root_));
  }

 private:
  struct Change {
    Tags add;
    Tags remove;
  };

  Status note(const EntityTags& entity, Tags Change::* list) {
    json::Object* properties = find_properties(entity);
    if (properties == nullptr) {
      return fail(Code::invalid_schema, "The schema has no {} at the path '{}'",
                  entity.type == EntityType::record ? "record" : "field", excerpt(entity.path));
    }
    Tags& tags = changes_[properties].*list;
    tags.insert(tags.end(), entity.tags.begin(), entity.tags.end());
    return {};
  }

  json::Object* find_properties(const EntityTags& entity) {
    std::string_view path = entity.path;
    if (path.starts_with('.')) path.remove_prefix(1);
    const bool is_record = entity.type == EntityType::record;
    const auto found = records_.find(is_record ? path : namespace_of(path));
    if (found == records_.end()) return nullptr;
    Node& record = nodes_[found->second.node];
    if (is_record) return &record.properties;
    const auto position = record.find_field(short_name_of(path));
    return position ? &record.fields[*position].properties : nullptr;
  }

  std::vector<Node> nodes_;
  NodeId root_;
  std::unordered_map<std::string_view, Definition> records_;
  std::unordered_map<json::Object*, Change> changes_;
};

}  // namespace

Result<std::vector<EntityTags>> inline_tags(const Schema& schema) {
  Collector collector{schema, std::vector<bool>(schema.nodes().size())};
  collector.visit(schema.root());
  if (collector.overflowed()) {
    return fail(Code::invalid_schema, "The paths of the tagged fields are too long to list");
  }
  return std::move(collector.found);
}

Result<std::string> edit_tags(const Schema& schema, const TagEdits& edits) {
  return TagEditor(schema).apply(edits);
}

}  // namespace tenet::avro
