#pragma once

#include <map>
#include <utility>

#include "jsonschema/node.h"

namespace tenet::jsonschema {

// The subschemas that apply to the same value as `node` does, and not to its parts.
void append_in_place(const Node& node, Nodes& out);

// Tells whether two schemas are written alike, down through every `$ref`, and remembers it.
class Likeness {
 public:
  // False too if the budget runs out.
  bool same(const Node& a, const Node& b, Budget& budget);

 private:
  std::map<std::pair<const Node*, const Node*>, bool> known_;
};

}  // namespace tenet::jsonschema
