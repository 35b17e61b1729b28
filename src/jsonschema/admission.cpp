#include <array>
#include <unordered_set>

#include "jsonschema/graph.h"
#include "jsonschema/meta_schemas.h"
#include "jsonschema/uri.h"
#include "jsonschema/validator.h"

namespace tenet::jsonschema {
namespace {

template <Draft draft>
const Node& compiled_admission_schema() {
  static const auto graph = load_graph({admission_schema(draft)}, {});
  TENET_ASSERT(graph.has_value());
  return (*graph)->root();
}

const Node& meta_schema_of(const Node& node) {
  constexpr std::array schemas = {
      compiled_admission_schema<Draft::v4>, compiled_admission_schema<Draft::v6>,
      compiled_admission_schema<Draft::v7>, compiled_admission_schema<Draft::v2019>,
      compiled_admission_schema<Draft::v2020>};
  return schemas.at(static_cast<size_t>(node.dialect().draft))();
}

std::string place_of(const Node& node) { return place_of(*node.source, *node.resource->document); }

Status check_keywords(const Node& node, Budget& budget) {
  TENET_ASSIGN(const auto violation, validate(meta_schema_of(node), *node.source, budget));
  if (!violation) return {};
  return fail(Code::invalid_schema, "Not a valid JSON Schema: the value at {}{} {}", place_of(node),
              excerpt(violation->path), violation->message);
}

Status check_links(const Node& node) {
  for (const Link& link : rules_in(node.general).links) {
    if (link.target != nullptr) continue;
    const std::string_view address = split_fragment(link.text).address;
    return fail(Code::invalid_schema, "The $ref '{}' at {} leads nowhere{}", excerpt(link.text),
                place_of(node),
                address.empty() ? ""
                                : ". Nothing is fetched: another document must be registered, and "
                                  "listed in 'references' under the name that the $ref uses");
  }
  return {};
}

Status check_pattern(const Pattern& pattern, const Node& user, Budget& budget) {
  const auto error = pattern.syntax_error(budget);
  if (budget.used_up()) {
    return fail(Code::invalid_schema, "{}, at the pattern '{}' at {}",
                budget.exceeded().value().message, excerpt(pattern.text()), place_of(user));
  }
  if (!error) return {};
  return fail(Code::invalid_schema, "The pattern '{}' at {} is not a regular expression: {}",
              excerpt(pattern.text()), place_of(user), *error);
}

Status check_patterns(const Node& node, std::unordered_set<const Pattern*>& checked,
                      Budget& budget) {
  const auto check = [&](const Pattern* pattern) {
    return pattern && checked.insert(pattern).second ? check_pattern(*pattern, node, budget)
                                                     : Status();
  };
  for (const PatternProperty& entry : rules_in(node.objects).patterns)
    TENET_TRY(check(entry.pattern));
  return check(rules_in(node.strings).pattern);
}

// Confluent quirk: only the root's own properties count, and only if it is a plain object.
Status check_field_names(const Node& root) {
  if (root.term->kind != Kind::object) return {};
  for (const Property& property : rules_in(root.objects).properties) {
    if (property.schema == nullptr || !property.name.starts_with("$$")) continue;
    return fail(Code::invalid_schema, "The field name at {} starts with '$$', which is reserved",
                place_of(*property.schema));
  }
  return {};
}

}  // namespace

Status admit(const Graph& graph, const ParseOptions& options) {
  Budget budget(admission_steps(options.limits));
  std::unordered_set<const Pattern*> patterns;
  for (size_t i = 0; i < graph.nodes_in_use; ++i) {
    const Node& node = graph.nodes[i];
    TENET_TRY(check_keywords(node, budget));
    TENET_TRY(check_links(node));
    TENET_TRY(check_patterns(node, patterns, budget));
  }
  return options.validate_fields ? check_field_names(graph.root()) : Status();
}

}  // namespace tenet::jsonschema
