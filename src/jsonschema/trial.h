// Small questions put to one schema, paid for from a budget. An empty answer means there is none.
#pragma once

#include <optional>

#include "jsonschema/node.h"

namespace tenet::jsonschema {

std::optional<bool> matches(const Pattern& pattern, std::string_view name, Budget& budget);
std::optional<bool> allows(const Node& schema, const json::Value& value, Budget& budget);

// The `properties` and `patternProperties` schemas that a member of this name must meet.
Nodes schemas_for_name(const ObjectRules& rules, std::string_view name, Budget& budget);
// The schema for a name that has none of those; null if there is none.
inline const Node* rest_of(const ObjectRules& rules) {
  return rules.additional ? rules.additional : rules.unevaluated;
}
// Null if only `unevaluatedItems` could apply.
inline const Node* schema_for_item(const ArrayRules& rules, size_t index) {
  if (index < rules.positions.size()) return rules.positions[index];
  return rules.is_tuple ? rules.additional : rules.items;
}

// Stand-ins for an absent schema.
const Node& any_value();
const Node& any_string();

}  // namespace tenet::jsonschema
