// The compatibility rules. Each looks at one pair of terms and leaves the rest to an Inquiry, so
// that the same rules first reach a verdict and then, if it is a refusal, explain it.
//
// Rules must be monotone: if `accepts` says yes more often, they must not refuse more often.
// That is what lets recursive schemas be settled by assuming the best.
#pragma once

#include <optional>
#include <string_view>

#include "format/incompatibility.h"
#include "jsonschema/term.h"
#include "jsonschema/trial.h"

namespace tenet::jsonschema {

enum class Rigor : uint8_t {
  confluent,  // Confluent's rules.
  tenet,      // Those, and the stricter verdicts.
  meaning,    // Inside keywords that Confluent ignores, where its habits bind nobody.
};

// A step of a path: `keyword`, then `name` or `index`. All may be absent.
struct Place {
  std::string_view keyword;
  std::optional<std::string_view> name;
  std::optional<size_t> index;
};

struct Fault {
  std::string_view kind;
  std::string_view change;  // What the reader's schema does: "adds a pattern".
};

class Inquiry {
 public:
  Inquiry(Rigor with_rigor, Policy with_policy, Budget& with_budget)
      : rigor(with_rigor), policy(with_policy), budget(with_budget) {}
  virtual ~Inquiry() = default;

  // The pair under comparison is incompatible.
  virtual void refuse(Fault fault, Place place = {}) = 0;
  // The pair under comparison is compatible only if this one is. Returns whether it is.
  virtual bool require(const Term& writer, const Term& reader, Place place) = 0;

  // Questions, whose answers have no effect by themselves.
  virtual bool accepts(const Term& writer, const Term& reader) = 0;
  virtual bool accepts_by_meaning(const Term& writer, const Term& reader) = 0;

  // When no choice of members works and `tracing()`, a rule offers its choices to `trace`, which
  // takes one that only a stricter verdict refuses, and reports that instead of a bare mismatch.
  [[nodiscard]] virtual bool tracing() const = 0;
  virtual bool trace(const Term& writer, const Term& reader, Place place) = 0;

  const Rigor rigor;
  const Policy policy;
  Budget& budget;
};

struct Comparison {
  const Term& writer;
  const Term& reader;
  Inquiry& inquiry;

  void refuse(Fault fault, Place place = {}) const { inquiry.refuse(fault, place); }
  void refuse_unless_lenient(Fault fault, Place place) const {
    if (inquiry.policy != Policy::lenient) refuse(fault, place);
  }
  [[nodiscard]] bool is_stricter() const { return inquiry.rigor != Rigor::confluent; }
  // If false, the check ends in an error whatever the rule does next.
  [[nodiscard]] bool spend(size_t steps = 1) const { return inquiry.budget.spend(steps); }
};

// Both terms are `resolved`.
void compare(const Comparison& pair);

// The parts of `compare`.
void compare_strings(const Comparison& pair);
void compare_numbers(const Comparison& pair);
void compare_arrays(const Comparison& pair);
void compare_objects(const Comparison& pair);
void compare_combinations(const Comparison& pair);
// For a combination and a term of another kind. False if no member settles it.
bool accept_through_member(const Comparison& pair);

// A keyword that sets a least or a greatest value.
struct Bound {
  std::string_view keyword;
  std::string_view added;
  std::string_view tightened;
};
void compare_counts(const Comparison& pair, const CountRange& written, const CountRange& read,
                    const Bound& min, const Bound& max);

// What an object or a tuple says about the entries that it does not list.
struct Remainder {
  const Node* additional;
  const Node* unevaluated;

  [[nodiscard]] bool forbids_additional() const { return additional && additional->is_false(); }
  [[nodiscard]] const Node* additional_schema() const {
    return additional && !additional->is_boolean() ? additional : nullptr;
  }
  [[nodiscard]] bool is_open() const;
  // Null if it is open or closed.
  [[nodiscard]] const Node* schema() const;
};

// The rules for `additional*` or `unevaluated*`.
struct RemainderRule {
  std::string_view keyword;
  std::string_view removed;
  std::string_view narrowed;
  bool waived_if_lenient;
};
void compare_remainders(const Comparison& pair, Remainder written, Remainder read,
                        const RemainderRule& additional, const RemainderRule& unevaluated);

// The stricter verdicts.
void compare_conditionals(const Comparison& pair);
void compare_contains(const Comparison& pair);
void compare_property_names(const Comparison& pair);
void compare_pattern_properties(const Comparison& pair);
// For Rigor::meaning. Empty if the pair is left to the rules of its kind.
std::optional<bool> verdict_by_meaning(const Comparison& pair);
// Whether a string was found that `written` (if any) matches and `read` does not.
bool is_shown_narrower(const Pattern* written, const Pattern& read, Budget& budget);

}  // namespace tenet::jsonschema
