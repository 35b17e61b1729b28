// Confluent's view of a schema, on which its compatibility rules and tag paths are defined: each
// term is of one kind, and a schema with keywords of several kinds is an `allOf` of terms.
#pragma once

#include <cstdint>
#include <deque>
#include <vector>

#include "jsonschema/node.h"

namespace tenet::jsonschema {

// In the order by which tag paths number the members of a combination.
// clang-format off
enum class Kind : uint8_t {
  array, boolean, all_of, any_of, one_of, conditional, constant, empty, enumeration, never,
  negation, null, number, object, reference, string,
};
// clang-format on

struct Term {
  struct Members {
    std::vector<const Term*> distinct;
    std::vector<const Term*> with_repeats;  // Only if there are any.
  };

  const Node* node = nullptr;  // Holds the rules for this kind.
  Kind kind = Kind::empty;
  bool integer = false;
  bool implied = false;  // A combination that is not written as one.
  const Link* link = nullptr;
  // The end of the chain of references that starts here. That is a reference only if it leads
  // nowhere or round in a circle.
  const Term* resolved = nullptr;
  std::unique_ptr<Members> combined;

  // Without repeats.
  [[nodiscard]] const std::vector<const Term*>& members() const {
    return rules_in(combined).distinct;
  }
  [[nodiscard]] const std::vector<const Term*>& written_members() const {
    return combined && !combined->with_repeats.empty() ? combined->with_repeats : members();
  }
  [[nodiscard]] bool is_combined() const { return kind >= Kind::all_of && kind <= Kind::one_of; }
  // Stands for its whole node, and so has the node's annotations.
  [[nodiscard]] bool is_whole() const { return node->term == this; }
  [[nodiscard]] const json::Value* annotation(std::string_view name) const {
    return is_whole() ? node->source->find(name) : nullptr;
  }
};

// Sets `term` in each node.
void assign_terms(std::deque<Node>& nodes, std::deque<Term>& terms);

}  // namespace tenet::jsonschema
