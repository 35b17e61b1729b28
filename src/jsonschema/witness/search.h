// The search behind witness.h. A scalar is picked from candidates around the schemas' constants. An
// object or array starts as the least that its schemas demand; for the first schema that it does
// not yet meet, or not yet break, the search tries each way of doing so, and builds it again.
//
// Every demand added on the way is necessary for that way, so if all ways fail there is no value,
// unless some step had to guess and called `doubt`.
#pragma once

#include <deque>
#include <functional>
#include <map>
#include <set>
#include <string>

#include "jsonschema/likeness.h"
#include "jsonschema/trial.h"
#include "jsonschema/witness/witness.h"

namespace tenet::jsonschema {

using Found = std::optional<json::Value>;

// How many items of an array must be valid under a schema.
struct Tally {
  const Node* schema;
  CountRange count;
};

// What has been decided about an object or an array.
struct Sketch {
  JsonKind kind = JsonKind::object;
  Goal goal;      // `valid` includes the parts of each `allOf` and the target of each `$ref`.
  Nodes refuted;  // Those of `goal.invalid` for which a way to fail has been chosen.
  std::vector<const void*> chosen;  // The keywords of `goal.valid` whose alternative is chosen.
  uint64_t least = 0;               // Members or items.
  uint64_t most = UINT64_MAX;

  std::map<std::string, Goal, std::less<>> members;
  std::set<std::string, std::less<>> absent;

  std::vector<Goal> items;
  std::vector<Tally> tallies;
  std::optional<std::pair<size_t, size_t>> twins;  // Two items that are equal.

  void require(const Node& node);
  void forbid(const Node& node) { goal.invalid.push_back(&node); }
  void limit(const CountRange& size);
  Goal& item(size_t index);
};

class Search {
 public:
  // No value is larger, since an example is for people to read.
  static constexpr size_t most_entries = 1025;

  Found solve(Goal goal);
  // The value for a sketch, or for any sketch that grows out of it.
  Found complete(const Sketch& sketch);
  // Whether its plain demands can be met, with no further choice made.
  bool is_feasible(const Sketch& sketch);

  // Empty, and a doubt, if the validator has no answer.
  std::optional<bool> is_valid(const Node& schema, const json::Value& value);
  bool meets(const Goal& goal, const json::Value& value);
  // The nodes and all that they apply in place, whether or not conditionally.
  Nodes closure_of(const Goal& goal);
  const std::vector<std::string>& examples_of(const Pattern& pattern, bool all);
  // A failure from here on proves nothing.
  void doubt() { ++doubts; }
  Found give_up() {
    doubt();
    return {};
  }

  Budget budget{0};
  size_t doubts = 0;
  // Schemas that list values to avoid, each with those values as its source.
  std::deque<std::pair<Node, json::Value>> made_up;

 private:
  struct Answer {
    Found value;
    bool is_open = true;
    bool was_assumed = false;  // Met again while open, and taken to have no value.
    bool is_doubtful = false;
  };
  using Answers = std::map<Goal, Answer>;

  Found recall(Answer& answer);
  void close(Answers::iterator entry, size_t failures_before);
  Found solve_anew(const Goal& goal);
  Found pick_listed(const Goal& goal, const ValueSet& values);
  Found build(const Sketch& sketch);
  Found improve(const Sketch& sketch, const json::Value& value);
  bool is_contradiction(const Goal& goal);

  Answers answers_;
  std::vector<Answers::iterator> failures_;
  std::map<std::pair<const Pattern*, bool>, std::vector<std::string>> examples_;
  Likeness likeness_;
  size_t depth_ = 0;
};

// Tries ways to go on from one sketch, until one gives a value.
class Branches {
 public:
  Branches(Search& with_search, Sketch from) : search(with_search), base(std::move(from)) {}

  void attempt(const std::function<void(Sketch&)>& decide);
  [[nodiscard]] bool is_over() const { return found || search.budget.used_up(); }

  Search& search;
  Sketch base;
  Found found;
};

// scalars.cpp. Calls `accept` with values of a kind until it returns true. They fall on every side
// of every limit in `schemas`.
using Accept = std::function<bool(const json::Value&)>;
bool any_scalar(Search& search, JsonKind kind, const Nodes& schemas, const Accept& accept);

// objects.cpp and arrays.cpp. The first gives the least value with the sketch's members or items;
// the second tries the ways for it to break `schema`; the third, if `value` breaks a demand that
// can be met in several ways, tries those and returns true.
Found build_object(Search& search, const Sketch& sketch);
void break_object(Branches& branches, const Node& schema);
bool mend_object(Branches& branches, const Node& schema, const json::Value& value);

Found build_array(Search& search, const Sketch& sketch);
void break_array(Branches& branches, const Node& schema);
bool mend_array(Branches& branches, const json::Value& value);

// choices.cpp: the same for the keywords that apply to every type.
void break_in_place(Branches& branches, const Node& schema, const json::Value& value);
bool mend_in_place(Branches& branches, const Node& schema);

void break_size(Branches& branches, const CountRange& size);
// False if it was chosen before.
bool choose(Sketch& sketch, const void* keyword);

}  // namespace tenet::jsonschema
