// Everything that a parsed schema owns.
#pragma once

#include <deque>
#include <memory>

#include "jsonschema/catalog.h"
#include "jsonschema/node.h"
#include "jsonschema/term.h"

namespace tenet::jsonschema {

struct Graph {
  Catalog catalog;
  std::deque<Node> nodes;  // The root, then all that it holds or refers to.
  // Confluent quirk: up to draft 7, a definition that nothing refers to may have faults. The nodes
  // of those come after this many.
  size_t nodes_in_use = 0;
  Pattern::Allowance compile_allowance;
  std::map<std::string_view, Pattern> patterns;
  std::deque<Term> terms;

  [[nodiscard]] const Node& root() const { return nodes.front(); }
};

// Refuses only malformed JSON and input past a limit. A malformed keyword is left out.
Result<std::shared_ptr<const Graph>> load_graph(const Source& source, const Limits& limits);

// For the checks on a new schema. They are linear in its size, so a low limit on compatibility
// checks does not apply.
inline size_t admission_steps(const Limits& limits) {
  return std::max(limits.check_steps, Limits().check_steps);
}

// The checks on a new schema.
Status admit(const Graph& graph, const ParseOptions& options);

}  // namespace tenet::jsonschema
