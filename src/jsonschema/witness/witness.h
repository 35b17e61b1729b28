// Makes up a value that some schemas allow and others refuse.
#pragma once

#include <memory>
#include <optional>

#include "jsonschema/node.h"

namespace tenet::jsonschema {

struct Goal {
  Nodes valid;
  Nodes invalid;

  auto operator<=>(const Goal&) const = default;
};

struct Witness {
  std::optional<json::Value> value;  // The validator has confirmed it against every schema.
  bool none_exists = false;          // Every possibility was ruled out, with no guess.
};

class Search;

// Remembers what it has solved by the addresses of the nodes, so they must outlive it.
class WitnessSearch {
 public:
  WitnessSearch();
  ~WitnessSearch();

  // Gives up after about `most_steps`, or sooner if `budget` runs out.
  Witness find(const Goal& goal, Budget& budget, size_t most_steps);

 private:
  std::unique_ptr<Search> search_;
};

}  // namespace tenet::jsonschema
