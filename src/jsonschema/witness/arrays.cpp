#include "jsonschema/witness/search.h"

namespace tenet::jsonschema {
namespace {

// Whether some schema that `schema` applies in place could count the item as evaluated.
bool may_be_evaluated(Search& search, const Node& schema, size_t index) {
  return std::ranges::any_of(search.closure_of({{&schema}}), [&](const Node* part) {
    const ArrayRules& rules = rules_in(part->arrays);
    return rules.contains || schema_for_item(rules, index) ||
           (part != &schema && rules.unevaluated);
  });
}

void add_demands(Search& search, const Sketch& sketch, size_t index, Goal& goal) {
  if (index < sketch.items.size()) {
    const Goal& decided = sketch.items[index];
    goal.valid.insert(goal.valid.end(), decided.valid.begin(), decided.valid.end());
    goal.invalid.insert(goal.invalid.end(), decided.invalid.begin(), decided.invalid.end());
  }
  for (const Node* schema : sketch.goal.valid) {
    const ArrayRules& rules = rules_in(schema->arrays);
    if (const Node* item = schema_for_item(rules, index)) {
      goal.valid.push_back(item);
    } else if (rules.unevaluated && !may_be_evaluated(search, *schema, index)) {
      goal.valid.push_back(rules.unevaluated);
    }
  }
}

// From this index on, no schema tells one item from another, and none has been decided.
size_t first_plain_index(Search& search, const Sketch& sketch) {
  size_t index = sketch.items.size();
  for (const Node* schema : search.closure_of(sketch.goal)) {
    index = std::max(index, rules_in(schema->arrays).positions.size());
  }
  return index;
}

// The search remembers goals by address, so such a schema must live as long as it does.
const Node& schema_listing(Search& search, const json::Array& values) {
  auto& [node, kept] = search.made_up.emplace_back();
  kept = values;
  node.source = &kept;
  node.resource = any_value().resource;
  node.general = std::make_unique<GeneralRules>();
  node.general->enumeration = ValueSet::of(*kept.if_array());
  return node;
}

bool is_pinned(const Sketch& sketch, size_t index, const Node* schema) {
  if (index >= sketch.items.size()) return false;
  const Goal& goal = sketch.items[index];
  return std::ranges::count(goal.valid, schema) + std::ranges::count(goal.invalid, schema) > 0;
}

// Pins one more item to the side that the count needs.
bool mend_tally(Branches& branches, const Tally& tally, const json::Array& items) {
  Search& search = branches.search;
  const auto count =
      static_cast<uint64_t>(std::ranges::count_if(items, [&](const json::Value& item) {
        return search.is_valid(*tally.schema, item) == true;
      }));
  const bool too_few = count < tally.count.min.value_or(0);
  if (!too_few && count <= tally.count.max.value_or(UINT64_MAX)) return false;
  const size_t end =
      too_few ? std::max(items.size(), first_plain_index(search, branches.base)) + 1 : items.size();
  for (size_t index = 0; index < end && !branches.is_over(); ++index) {
    if (is_pinned(branches.base, index, tally.schema)) continue;
    branches.attempt([&](Sketch& next) {
      (too_few ? next.item(index).valid : next.item(index).invalid).push_back(tally.schema);
    });
    // The later ways need only cover the arrays in which this item is on the other side.
    if (index < items.size()) {
      Goal& item = branches.base.item(index);
      (too_few ? item.invalid : item.valid).push_back(tally.schema);
    }
  }
  return true;
}

Tally tally_of(const ArrayRules& rules) {
  return {rules.contains, {rules.contained.min.value_or(1), rules.contained.max}};
}

void break_tally(Branches& branches, const Tally& tally) {
  const auto attempt = [&](CountRange count) {
    branches.attempt([&](Sketch& next) { next.tallies.push_back({tally.schema, count}); });
  };
  if (tally.count.min > 0U) attempt({.max = *tally.count.min - 1});
  if (tally.count.max) attempt({.min = *tally.count.max + 1});
}

}  // namespace

Found build_array(Search& search, const Sketch& sketch) {
  Sketch sizes{.least = std::max<uint64_t>(sketch.least, sketch.items.size()), .most = sketch.most};
  bool is_unique = false;
  for (const Node* schema : sketch.goal.valid) {
    sizes.limit(rules_in(schema->arrays).size);
    is_unique = is_unique || rules_in(schema->arrays).unique;
  }
  if (sizes.least > sizes.most || (is_unique && sketch.twins)) return {};
  if (sizes.least > Search::most_entries) return search.give_up();

  json::Array items;
  for (size_t index = 0; index < sizes.least; ++index) {
    if (sketch.twins && index == sketch.twins->second) {
      items.push_back(json::Value(items[sketch.twins->first]));
      continue;
    }
    Goal goal;
    add_demands(search, sketch, index, goal);
    if (sketch.twins && index == sketch.twins->first) {
      add_demands(search, sketch, sketch.twins->second, goal);
    }
    Found item = search.solve(goal);
    if (item && is_unique && index > 0) {
      // Other earlier items might have left a value free for this one.
      search.doubt();
      goal.invalid.push_back(&schema_listing(search, items));
      if (!search.budget.spend(search.made_up.back().second.memory_bytes() / 8)) return {};
      item = search.solve(std::move(goal));
    }
    if (!item) return {};
    items.push_back(std::move(*item));
  }
  return items;
}

void break_array(Branches& branches, const Node& schema) {
  if (!schema.arrays) return;
  const ArrayRules& rules = *schema.arrays;
  const size_t plain = first_plain_index(branches.search, branches.base);
  for (size_t index = 0; index <= plain && !branches.is_over(); ++index) {
    const Node* item = schema_for_item(rules, index);
    if (item == nullptr) item = rules.unevaluated;
    if (item) branches.attempt([&](Sketch& next) { next.item(index).invalid.push_back(item); });
  }
  break_size(branches, rules.size);
  if (rules.contains) break_tally(branches, tally_of(rules));
  for (size_t second = 1; rules.unique && second <= plain + 1; ++second) {
    for (size_t first = 0; first < second && !branches.is_over(); ++first) {
      branches.attempt([&](Sketch& next) {
        next.twins = {first, second};
        next.item(second);
      });
    }
  }
}

bool mend_array(Branches& branches, const json::Value& value) {
  if (!value.if_array()) return false;
  std::vector<Tally> tallies = branches.base.tallies;
  for (const Node* schema : branches.base.goal.valid) {
    if (rules_in(schema->arrays).contains) tallies.push_back(tally_of(*schema->arrays));
  }
  return std::ranges::any_of(
      tallies, [&](const Tally& tally) { return mend_tally(branches, tally, *value.if_array()); });
}

}  // namespace tenet::jsonschema
