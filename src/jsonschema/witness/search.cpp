#include "jsonschema/witness/search.h"

#include <array>
#include <unordered_set>

namespace tenet::jsonschema {
namespace {

// Open goals and choices together, which bounds the stack.
constexpr size_t most_depth = 300;
constexpr size_t most_value_bytes = 256 << 10;
constexpr size_t steps_per_goal = 40;

bool has(const auto& range, const auto& item) {
  return std::ranges::find(range, item) != range.end();
}

void sort_distinct(Nodes& nodes) {
  std::ranges::sort(nodes);
  nodes.erase(std::unique(nodes.begin(), nodes.end()), nodes.end());
}

bool allows_kind(const Nodes& schemas, JsonKind kind) {
  const Types types = type_of(kind) | (kind == JsonKind::number ? integer_type : 0);
  return std::ranges::all_of(schemas, [&](const Node* node) { return (node->types & types) != 0; });
}

const ValueSet* listed_values(const Nodes& schemas) {
  for (const Node* node : schemas) {
    const GeneralRules& rules = rules_in(node->general);
    if (rules.constant) return &*rules.constant;
    if (rules.enumeration) return &*rules.enumeration;
  }
  return nullptr;
}

// A schema with no `type` is still meant for the kind that its keywords speak of.
std::array<JsonKind, 6> kinds_by_preference(const Nodes& schemas) {
  using enum JsonKind;
  std::array kinds = {string, number, boolean, object, array, null};
  std::stable_partition(kinds.begin(), kinds.end(), [&](JsonKind kind) {
    return std::ranges::any_of(schemas, [&](const Node* node) {
      return (kind == object && node->objects) || (kind == array && node->arrays) ||
             (kind == number && node->numbers);
    });
  });
  return kinds;
}

size_t steps_to_copy(const Sketch& sketch) {
  return steps_per_goal + sketch.goal.valid.size() * sketch.goal.valid.size() / 32 +
         sketch.goal.invalid.size() +
         6 * (sketch.members.size() + sketch.absent.size() + sketch.items.size());
}

}  // namespace

void Sketch::require(const Node& node) {
  std::unordered_set<const Node*> known(goal.valid.begin(), goal.valid.end());
  for (Nodes pending{&node}; !pending.empty();) {
    const Node* next = pending.back();
    pending.pop_back();
    if (next == nullptr || !known.insert(next).second) continue;
    goal.valid.push_back(next);
    const GeneralRules& rules = rules_in(next->general);
    for (const Link& link : rules.links) pending.push_back(link.target);
    if (rules.all_of) pending.insert(pending.end(), rules.all_of->rbegin(), rules.all_of->rend());
    if (rules.negation) forbid(*rules.negation);
  }
}

void Sketch::limit(const CountRange& size) {
  least = std::max(least, size.min.value_or(0));
  most = std::min(most, size.max.value_or(UINT64_MAX));
}

Goal& Sketch::item(size_t index) {
  if (index >= items.size()) items.resize(index + 1);
  return items[index];
}

bool choose(Sketch& sketch, const void* keyword) {
  if (has(sketch.chosen, keyword)) return false;
  sketch.chosen.push_back(keyword);
  return true;
}

void Branches::attempt(const std::function<void(Sketch&)>& decide) {
  if (is_over()) return;
  Sketch next = base;
  decide(next);
  if (search.budget.spend(steps_to_copy(next))) found = search.complete(next);
}

void break_size(Branches& branches, const CountRange& size) {
  if (size.min > 0U) branches.attempt([&](Sketch& next) { next.limit({.max = *size.min - 1}); });
  if (size.max) branches.attempt([&](Sketch& next) { next.limit({.min = *size.max + 1}); });
}

Found Search::solve(Goal goal) {
  const Goal as_given = goal;  // Its order, unlike that of addresses, is the same in every run.
  sort_distinct(goal.valid);
  sort_distinct(goal.invalid);
  if (!budget.spend(steps_per_goal + goal.valid.size() + goal.invalid.size())) return {};
  const auto [entry, is_new] = answers_.try_emplace(std::move(goal));
  Answer& answer = entry->second;
  if (!is_new) return recall(answer);

  const size_t doubts_before = doubts;
  const size_t failures_before = failures_.size();
  ++depth_;
  Found value = solve_anew(as_given);
  --depth_;
  if (value) doubts = doubts_before;
  answer.value = value;
  answer.is_doubtful = doubts != doubts_before;
  close(entry, failures_before);
  return value;
}

// A smallest value never has a part with the same goal as the whole.
Found Search::recall(Answer& answer) {
  if (answer.is_open) answer.was_assumed = true;
  if (answer.is_doubtful) doubt();
  if (answer.value && !budget.spend(answer.value->memory_bytes() / 16)) return {};
  return answer.value;
}

void Search::close(Answers::iterator entry, size_t failures_before) {
  Answer& answer = entry->second;
  answer.is_open = false;
  const bool was_cut_short = !answer.value && budget.used_up();
  // The failures since it opened may rest on the assumption that it has no value.
  if (answer.was_assumed && (answer.value || was_cut_short)) {
    for (; failures_.size() > failures_before; failures_.pop_back())
      answers_.erase(failures_.back());
  } else if (answer.was_assumed && answer.is_doubtful) {
    for (size_t i = failures_before; i < failures_.size(); ++i) {
      failures_[i]->second.is_doubtful = true;
    }
  }
  if (was_cut_short) {
    answers_.erase(entry);
  } else if (!answer.value) {
    failures_.push_back(entry);
  }
}

Found Search::solve_anew(const Goal& goal) {
  Sketch sketch{.goal = {.invalid = goal.invalid}};
  for (const Node* node : goal.valid) {
    if (!budget.spend(1 + sketch.goal.valid.size())) return {};
    sketch.require(*node);
  }
  const Nodes& valid = sketch.goal.valid;
  if (is_contradiction(sketch.goal)) return {};
  if (const ValueSet* values = listed_values(valid)) return pick_listed(goal, *values);

  const Nodes closure = closure_of(goal);
  Found found;
  const Accept accept = [&](const json::Value& value) {
    if (meets(goal, value)) found = value;
    return found || budget.used_up();
  };
  for (const JsonKind kind : kinds_by_preference(closure)) {
    if (found || !allows_kind(valid, kind)) continue;
    sketch.kind = kind;
    if (kind == JsonKind::object || kind == JsonKind::array) {
      found = complete(sketch);
    } else {
      any_scalar(*this, kind, closure, accept);
    }
  }
  return found;
}

bool Search::is_contradiction(const Goal& goal) {
  return std::ranges::any_of(goal.invalid, [&](const Node* invalid) {
    return !budget.spend(1 + goal.valid.size() / 4) ||
           std::ranges::any_of(goal.valid, [&](const Node* valid) {
             return likeness_.same(*valid, *invalid, budget);
           });
  });
}

Found Search::pick_listed(const Goal& goal, const ValueSet& values) {
  if (!budget.spend(values.entries.size())) return {};
  std::vector<ValueSet::Entry> as_written = values.entries;
  std::ranges::sort(as_written, {}, &ValueSet::Entry::value);
  for (const ValueSet::Entry& entry : as_written) {
    if (meets(goal, *entry.value)) return *entry.value;
  }
  return {};
}

Found Search::complete(const Sketch& sketch) {
  if (!allows_kind(sketch.goal.valid, sketch.kind) || is_contradiction(sketch.goal)) return {};
  if (const ValueSet* values = listed_values(sketch.goal.valid)) {
    return pick_listed(sketch.goal, *values);
  }
  ++depth_;
  Found value = build(sketch);
  if (value) value = improve(sketch, *value);
  --depth_;
  return value;
}

bool Search::is_feasible(const Sketch& sketch) {
  return budget.spend(steps_to_copy(sketch)) && allows_kind(sketch.goal.valid, sketch.kind) &&
         build(sketch);
}

Found Search::build(const Sketch& sketch) {
  if (depth_ >= most_depth) return give_up();
  return sketch.kind == JsonKind::object ? build_object(*this, sketch) : build_array(*this, sketch);
}

Found Search::improve(const Sketch& sketch, const json::Value& value) {
  if (value.memory_bytes() > most_value_bytes) return give_up();
  if (!budget.spend(steps_to_copy(sketch))) return {};
  Branches branches(*this, sketch);
  bool is_met = true;
  for (const Node* schema : sketch.goal.valid) {
    if (is_valid(*schema, value) == true) continue;
    is_met = false;
    if (mend_in_place(branches, *schema) || mend_object(branches, *schema, value)) {
      return std::move(branches.found);
    }
  }
  if (mend_array(branches, value)) return std::move(branches.found);
  for (const Node* schema : sketch.goal.invalid) {
    if (is_valid(*schema, value) == false) continue;
    is_met = false;
    if (has(sketch.refuted, schema)) continue;
    branches.base.refuted.push_back(schema);
    (sketch.kind == JsonKind::object ? break_object : break_array)(branches, *schema);
    break_in_place(branches, *schema, value);
    return std::move(branches.found);
  }
  if (is_met) return value;
  return give_up();
}

std::optional<bool> Search::is_valid(const Node& schema, const json::Value& value) {
  const std::optional<bool> verdict = allows(schema, value, budget);
  if (!verdict) doubt();
  return verdict;
}

bool Search::meets(const Goal& goal, const json::Value& value) {
  const auto all_are = [&](const Nodes& schemas, bool verdict) {
    return std::ranges::all_of(schemas,
                               [&](const Node* node) { return is_valid(*node, value) == verdict; });
  };
  return all_are(goal.valid, true) && all_are(goal.invalid, false);
}

Nodes Search::closure_of(const Goal& goal) {
  Nodes pending = goal.valid;
  pending.insert(pending.end(), goal.invalid.begin(), goal.invalid.end());
  Nodes closure;
  std::unordered_set<const Node*> seen;
  for (size_t i = 0; i < pending.size() && budget.spend(3); ++i) {
    const Node& node = *pending[i];
    if (!seen.insert(&node).second) continue;
    closure.push_back(&node);
    append_in_place(node, pending);
    // Where a dynamic reference leads depends on the schemas around this one.
    for (const Link& link : rules_in(node.general).links) {
      if (link.dynamic_anchor) doubt();
    }
  }
  return closure;
}

const std::vector<std::string>& Search::examples_of(const Pattern& pattern, bool all) {
  static const std::vector<std::string> none;
  constexpr size_t few = 2;
  const auto known = examples_.find({&pattern, all});
  if (known != examples_.end()) return known->second;
  if (!budget.spend(Pattern::compile_steps)) return none;
  std::vector<std::string> examples = pattern.examples(budget, all ? SIZE_MAX : few);
  if (budget.used_up()) return none;
  return examples_[{&pattern, all}] = std::move(examples);
}

WitnessSearch::WitnessSearch() : search_(std::make_unique<Search>()) {}
WitnessSearch::~WitnessSearch() = default;

// A budget does not tell what is left of it, so the search gets ever larger allowances, each paid
// for in full. What one has solved is kept for the next.
Witness WitnessSearch::find(const Goal& goal, Budget& budget, size_t most_steps) {
  constexpr size_t growth = 4;
  constexpr size_t first_allowance = 4096;
  for (size_t steps = first_allowance; steps <= most_steps && budget.spend(steps);
       steps *= growth) {
    search_->budget = Budget(steps);
    search_->doubts = 0;
    Found value = search_->solve(goal);
    if (value) return {std::move(value)};
    if (!search_->budget.used_up()) return {.none_exists = search_->doubts == 0};
  }
  return {};
}

}  // namespace tenet::jsonschema
