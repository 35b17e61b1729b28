// Reaches verdicts, remembering each pair of terms so that shared definitions are compared once.
#pragma once

#include <utility>
#include <vector>

#include <boost/unordered/unordered_flat_map.hpp>

#include "jsonschema/diff/comparison.h"
#include "jsonschema/diff/doubts.h"

namespace tenet::jsonschema {

using TermPair = std::pair<const Term*, const Term*>;  // Writer and reader.

// How many pairs may be open at once, which bounds the stack.
constexpr size_t max_open_pairs = 400;

// A pair that is met again while open is assumed to be compatible. Refusals stand regardless, as
// the rules are monotone; acceptances that may rest on a wrong assumption are taken back.
class Solver final : public Inquiry {
 public:
  // `by_meaning` is the solver of that rigor, or null if this one is or needs none.
  // `doubts`, if any, hears of each pair that the rules accept.
  Solver(Rigor with_rigor, Policy with_policy, Budget& with_budget, Solver* by_meaning = nullptr,
         Doubts* doubts = nullptr)
      : Inquiry(with_rigor, with_policy, with_budget),
        by_meaning_(by_meaning ? by_meaning : this),
        doubts_(doubts) {}

  bool accepts(const Term& writer, const Term& reader) override;
  bool accepts_by_meaning(const Term& writer, const Term& reader) override {
    return !refused_ && by_meaning_->accepts(writer, reader);
  }

 private:
  enum class State : uint8_t { open, assumed, accepted, refused };

  void refuse(Fault /*fault*/, Place /*place*/) override { refused_ = true; }
  bool require(const Term& writer, const Term& reader, Place /*place*/) override {
    refused_ = !accepts(writer, reader);
    return !refused_;
  }
  [[nodiscard]] bool tracing() const override { return false; }
  bool trace(const Term& /*writer*/, const Term& /*reader*/, Place /*place*/) override {
    return false;
  }

  bool settle(TermPair pair);
  bool visit(TermPair pair);
  bool apply_rules(TermPair pair);
  void take_back(size_t kept);

  Solver* by_meaning_;
  Doubts* doubts_;
  boost::unordered_flat_map<TermPair, State> states_;
  std::vector<TermPair> provisional_;  // Accepted since `settle` began.
  std::vector<TermPair> postponed_;    // Too deep to open; accepted for now.
  size_t depth_ = 0;
  bool refused_ = false;  // The innermost open pair.
};

}  // namespace tenet::jsonschema
