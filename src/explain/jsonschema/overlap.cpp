#include "explain/jsonschema/overlap.h"

#include <algorithm>
#include <ranges>
#include <unordered_set>

#include "base/text.h"
#include "jsonschema/likeness.h"
#include "jsonschema/trial.h"
#include "jsonschema/uri.h"

namespace tenet::explain::json_schema {
namespace {

using namespace jsonschema;

Nodes with_those_in_place(Nodes pending, Budget& budget) {
  Nodes all;
  std::unordered_set<const Node*> seen;
  while (!pending.empty() && budget.spend()) {
    const Node* node = pending.back();
    pending.pop_back();
    if (node == nullptr || !seen.insert(node).second) continue;
    all.push_back(node);
    append_in_place(*node, pending);
  }
  return all;
}

}  // namespace

bool fits_several(const Node& root, const json::Value& record, std::string_view pointer,
                  Budget& budget) {
  const json::Value* value = &record;
  Nodes schemas = with_those_in_place({&root}, budget);
  for (const std::string_view token : split(pointer, '/') | std::views::drop(1)) {
    const std::string name = unescaped_pointer_token(token);
    const json::Array* items = value->if_array();
    const size_t index = parse_integer<size_t>(name).value_or(0);
    Nodes inner;
    for (const Node* schema : schemas) {
      const ObjectRules& rules = rules_in(schema->objects);
      Nodes own = items ? Nodes{schema_for_item(rules_in(schema->arrays), index)}
                        : schemas_for_name(rules, name, budget);
      if (own.empty()) own.push_back(rest_of(rules));
      inner.insert(inner.end(), own.begin(), own.end());
    }
    schemas = with_those_in_place(std::move(inner), budget);
    value = items ? &items->at(index) : value->find(name);
    if (value == nullptr) return false;
  }
  const auto fits = [&](const Node* member) { return allows(*member, *value, budget) == true; };
  return std::ranges::any_of(schemas, [&](const Node* schema) {
    const auto& members = rules_in(schema->general).one_of;
    return members && std::ranges::count_if(*members, fits) > 1;
  });
}

}  // namespace tenet::explain::json_schema
