#pragma once

#include "jsonschema/likeness.h"
#include "jsonschema/term.h"

namespace tenet::jsonschema {

// Notices when the rules accept a change of a sort on which they can be wrong, so that only those
// checks pay for a search for a breaking record.
class Doubts {
 public:
  explicit Doubts(Budget& budget) : budget_(budget) {}

  void consider(const Term& writer, const Term& reader);
  [[nodiscard]] bool any() const { return any_; }

 private:
  Budget& budget_;
  Likeness likeness_;
  bool any_ = false;
};

}  // namespace tenet::jsonschema
