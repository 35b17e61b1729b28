#include "avro/outline.h"

#include <algorithm>

namespace tenet::avro {
namespace {

size_t nesting(const json::Value& value);

// Of an object with these members.
size_t nesting(const json::Object& members) {
  size_t deepest = 0;
  for (const json::Member& member : members) deepest = std::max(deepest, nesting(member.value));
  return deepest + 1;
}

size_t nesting(const json::Value& value) {
  if (const json::Object* members = value.if_object()) return nesting(*members);
  if (value.if_array() == nullptr) return 0;
  size_t deepest = 0;
  for (const json::Value& item : *value.if_array()) deepest = std::max(deepest, nesting(item));
  return deepest + 1;
}

// Of a node's own text, without the types inside it.
size_t nesting(const Node& node) {
  if (is_primitive(node.type) && node.properties.empty()) return 0;
  const bool has_list =
      node.type == Type::record || node.type == Type::enumeration || !node.aliases.empty();
  size_t deepest = std::max<size_t>(nesting(node.properties), has_list ? 2 : 1);
  for (const Field& field : node.fields) {
    deepest = std::max(deepest, 2 + nesting(field.properties));
    if (!field.aliases.empty()) deepest = std::max<size_t>(deepest, 4);
    if (field.default_value) deepest = std::max(deepest, 3 + nesting(*field.default_value));
  }
  return deepest;
}

}  // namespace

std::optional<std::vector<Definition>> outline(const Schema& schema, References references,
                                               size_t max_depth) {
  std::vector<Definition> definitions;
  std::vector<bool> defined(schema.nodes().size());
  for (std::vector<Definition> pending = {{schema.root(), 0}}; !pending.empty();) {
    const auto [id, depth, outer] = pending.back();
    pending.pop_back();
    const Node& node = schema[id];
    if (is_named(node.type)) {
      if (defined[id] || (node.is_reference && references == References::named)) continue;
      defined[id] = true;
      definitions.push_back({id, depth, outer});
    }
    if (depth + nesting(node) > max_depth) return std::nullopt;
    if (node.type == Type::array || node.type == Type::map) {
      pending.push_back({node.element, depth + 1, outer});
    }
    for (size_t i = node.branches.size(); i-- > 0;)
      pending.push_back({node.branches[i], depth + 1, outer});
    for (size_t i = node.fields.size(); i-- > 0;)
      pending.push_back({node.fields[i].type, depth + 3, id});
  }
  return definitions;
}

}  // namespace tenet::avro
