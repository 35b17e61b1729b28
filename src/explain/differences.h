// How two schemas differ, and which of several is closest to another.
#pragma once

#include <tenet/schema.h>

#include "explain/verdict.h"

namespace tenet::explain {

// Of the texts, and of what they refer to. Empty only if those are the same.
Result<std::vector<Change>> differences(const Operand& before, const Operand& after,
                                        Budget& budget);

// Adds those of the references, metadata and rules.
void add_differences(const api::Attributes& before, const api::Attributes& after,
                     std::vector<Change>& changes);

// How much a change sets two schemas apart: a field counts for more than a doc.
size_t weight_of(const Change& change);

// A text's distinct words, by which many texts can be ranked without parsing any.
class Vocabulary {
 public:
  explicit Vocabulary(std::string_view text);

  // How many words only one of the two has.
  [[nodiscard]] size_t distance_to(const Vocabulary& other) const;

 private:
  std::vector<size_t> hashes_;  // Sorted.
};

}  // namespace tenet::explain
