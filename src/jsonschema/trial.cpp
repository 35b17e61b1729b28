#include "jsonschema/trial.h"

#include "jsonschema/graph.h"
#include "jsonschema/validator.h"

namespace tenet::jsonschema {
namespace {

// PCRE2 does not count the characters that it scans, which can be all for each place it tries.
size_t scan_steps(size_t subject_bytes) { return subject_bytes * (subject_bytes / 32); }

size_t longest_string(const json::Value& value) {
  size_t longest = value.if_string() ? value.if_string()->size() : 0;
  if (const json::Array* items = value.if_array()) {
    for (const json::Value& item : *items) longest = std::max(longest, longest_string(item));
  } else if (const json::Object* members = value.if_object()) {
    for (const auto& [key, item] : *members)
      longest = std::max({longest, key.size(), longest_string(item)});
  }
  return longest;
}

const Nodes& blanks() {
  static const auto graph = load_graph({R"({"allOf":[{},{"type":"string"}]})"}, {});
  return *(*graph)->root().general->all_of;
}

}  // namespace

std::optional<bool> matches(const Pattern& pattern, std::string_view name, Budget& budget) {
  return budget.spend(1 + scan_steps(name.size())) ? pattern.search(name, budget) : std::nullopt;
}

std::optional<bool> allows(const Node& schema, const json::Value& value, Budget& budget) {
  constexpr size_t steps_to_describe = 16;
  if (budget.used_up() || !budget.spend(steps_to_describe + value.memory_bytes() / 64 +
                                        scan_steps(longest_string(value))))
    return std::nullopt;
  const Validation result = validate(schema, value, budget);
  return result ? std::optional(!result->has_value()) : std::nullopt;
}

Nodes schemas_for_name(const ObjectRules& rules, std::string_view name, Budget& budget) {
  Nodes schemas;
  if (const Node* declared = rules.declared(name)) schemas.push_back(declared);
  for (const auto& [pattern, schema] : rules.patterns) {
    if (budget.used_up()) break;
    if (matches(*pattern, name, budget).value_or(false)) schemas.push_back(schema);
  }
  return schemas;
}

const Node& any_value() { return *blanks().front(); }
const Node& any_string() { return *blanks().back(); }

}  // namespace tenet::jsonschema
