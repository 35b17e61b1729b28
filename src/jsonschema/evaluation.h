// One validation of one value, for any representation of the data (see instance.h).
// Valid data allocates nothing unless the schema has uniqueItems, dependencies, unevaluated*
// or dynamic anchors.
#pragma once

#include <map>

#include "jsonschema/node.h"
#include "jsonschema/validator.h"

namespace tenet::jsonschema {

// The part of an evaluation that does not depend on the representation: why it failed, and where.
class EvaluationState {
 protected:
  // Which items or members of the current value have been evaluated, for `unevaluated*`.
  using Seen = std::vector<bool>;

  // Room for data nested 1,000 deep under a recursive schema, within an 8 MiB stack.
  static constexpr size_t max_depth = 4096;

  explicit EvaluationState(Budget& budget) : budget_(budget) {}

  // These return false, for the caller to pass on. The first three do nothing else in a trial.
  bool violates(const Node& node, std::string_view keyword, std::string_view name = {});
  bool failed_in(std::string_view name);
  bool failed_in(size_t index);
  bool give_up(std::string message);

  bool check_count(const Node& node, const CountRange& range, size_t count,
                   std::string_view min_keyword, std::string_view max_keyword) {
    if (range.min && count < *range.min) return violates(node, min_keyword);
    return !range.max || count <= *range.max || violates(node, max_keyword);
  }
  bool check_number(const Node& node, std::string_view number);
  bool check_string(const Node& node, std::string_view text);
  bool matches(const Pattern& pattern, std::string_view text);
  // Null if the link leads nowhere.
  const Node* target_of(const Link& link);
  Validation outcome(bool valid);

  Budget& budget_;
  size_t depth_ = 0;
  size_t trials_ = 0;  // Open evaluations whose failure is not the value's.
  size_t visits_ = 0;
  size_t dynamic_lookups_ = 0;
  std::vector<const Resource*> scope_;  // Only resources with dynamic anchors.
  // Results of costly references, so that sharing cannot make the work exponential.
  std::map<std::pair<const Node*, const void*>, std::pair<bool, Seen>> remembered_;
  std::optional<Error> error_;

 private:
  Violation violation_;
};

template <class Instance>
class Evaluation : EvaluationState {
 public:
  explicit Evaluation(Budget& budget) : EvaluationState(budget) {}

  Validation run(const Node& schema, Instance value) && { return outcome(check(schema, value)); }

 private:
  // Inline, because most values are scalars that go no further than this.
  [[gnu::always_inline]] bool check(const Node& node, Instance value, Seen* seen = nullptr) {
    ++visits_;
    if (!budget_.spend() || error_) return false;
    const JsonKind kind = value.kind();
    if ((node.types & type_of(kind)) == 0 &&
        !(kind == JsonKind::number && (node.types & integer_type) != 0 && check_whole(value))) {
      return violates(node, node.is_false() ? "" : "type");
    }
    if (kind == JsonKind::string && node.strings && !check_string(node, value.string()))
      return false;
    if (kind == JsonKind::number && node.numbers && !check_bounds(node, value)) return false;
    return (!node.general && !node.arrays && !node.objects) || descend(node, value, seen);
  }

  bool descend(const Node& node, Instance value, Seen* seen) {
    if (depth_ == max_depth) return give_up("its references nest too deeply or form a circle");
    const bool opens_scope = !node.resource->dynamic_anchors.empty() &&
                             (scope_.empty() || scope_.back() != node.resource);
    if (opens_scope) scope_.push_back(node.resource);
    ++depth_;
    const Node* rest = unevaluated_schema(node, value.kind());
    const bool valid = rest ? check_with_unevaluated(node, *rest, value, seen)
                            : check_applicators(node, value, seen);
    --depth_;
    if (opens_scope) scope_.pop_back();
    return valid;
  }

  // A representation that holds numbers in binary can settle most of them without their text.
  static constexpr bool has_binary_numbers = requires(Instance value) { value.nearest(); };

  bool check_bounds(const Node& node, Instance value) {
    if constexpr (has_binary_numbers) {
      if (node.numbers->surely_allow(value.nearest())) return true;
    }
    return check_number(node, value.number());
  }

  bool check_whole(Instance value) {
    if constexpr (has_binary_numbers) {
      if (value.is_plain_integer()) return true;
    }
    return budget_.spend(value.number().size() / 16) && is_whole(value.number());
  }

  static const Node* unevaluated_schema(const Node& node, JsonKind kind) {
    if (kind == JsonKind::object && node.objects) return node.objects->unevaluated;
    return kind == JsonKind::array && node.arrays ? node.arrays->unevaluated : nullptr;
  }

  bool check_applicators(const Node& node, Instance value, Seen* seen) {
    const JsonKind kind = value.kind();
    if (kind == JsonKind::object && node.objects && !check_object(node, value, seen)) return false;
    if (kind == JsonKind::array && node.arrays && !check_array(node, value, seen)) return false;
    return !node.general || check_general(node, value, seen);
  }

  bool check_with_unevaluated(const Node& node, const Node& rest, Instance value, Seen* outer) {
    const bool is_array = value.kind() == JsonKind::array;
    Seen seen(is_array ? value.item_count() : value.member_count());
    if (!check_applicators(node, value, &seen)) return false;
    if (outer) outer->assign(seen.size(), true);
    if (is_array) {
      return value.all_items([&](size_t index, Instance item) {
        return seen[index] || check(rest, item) || failed_in(index);
      });
    }
    return value.all_members([&](size_t index, Instance name, Instance member) {
      return seen[index] || check(rest, member) || failed_in(name.string());
    });
  }

  void merge(const Seen& from, Seen& into) {
    if (!budget_.spend(from.size() / 16)) return;
    for (size_t i = 0; i < from.size(); ++i) {
      if (from[i]) into[i] = true;
    }
  }

  // A failure here leaves no trace.
  bool trial(const Node& node, Instance value, Seen* seen = nullptr) {
    Seen own(seen ? seen->size() : 0);
    ++trials_;
    const bool valid = check(node, value, seen ? &own : nullptr);
    --trials_;
    if (valid && seen) merge(own, *seen);
    return valid;
  }

  size_t count_matches(const Nodes& options, size_t enough, Instance value, Seen* seen) {
    size_t count = 0;
    for (const Node* option : options) {
      if (trial(*option, value, seen) && ++count == enough) break;
    }
    return count;
  }

  bool check_general(const Node& node, Instance value, Seen* seen) {
    const GeneralRules& rules = *node.general;
    for (const Link& link : rules.links) {
      if (!follow(link, value, seen)) return false;
    }
    if (rules.enumeration && !rules.enumeration->contains(value, budget_))
      return violates(node, "enum");
    if (rules.constant && !rules.constant->contains(value, budget_)) return violates(node, "const");
    if (rules.all_of) {
      for (const Node* part : *rules.all_of) {
        if (!check(*part, value, seen)) return false;
      }
    }
    if (rules.any_of && count_matches(*rules.any_of, seen ? SIZE_MAX : 1, value, seen) == 0) {
      return violates(node, "anyOf");
    }
    if (rules.one_of && count_matches(*rules.one_of, 2, value, seen) != 1)
      return violates(node, "oneOf");
    if (rules.negation && trial(*rules.negation, value)) return violates(node, "not");
    if (rules.condition == nullptr) return true;
    const Node* branch = trial(*rules.condition, value, seen) ? rules.then : rules.otherwise;
    return branch == nullptr || check(*branch, value, seen);
  }

  bool follow(const Link& link, Instance value, Seen* seen) {
    const Node* target = target_of(link);
    if (target == nullptr) return false;
    const std::pair key(target, value.identity());
    if (const auto found = remembered_.find(key); found != remembered_.end()) {
      const auto& [was_valid, was_seen] = found->second;
      if (!was_valid && trials_ > 0) return false;
      if (was_valid && (!seen || seen->size() == was_seen.size())) {
        if (seen) merge(was_seen, *seen);
        return true;
      }
    }
    constexpr size_t costly = 512;
    const size_t visits_before = visits_;
    const size_t lookups_before = dynamic_lookups_;
    Seen own(seen ? seen->size() : 0);
    const bool valid = check(*target, value, seen ? &own : nullptr);
    if (valid && seen) merge(own, *seen);
    if (visits_ - visits_before > costly && dynamic_lookups_ == lookups_before) {
      remembered_[key] = {valid, std::move(own)};
    }
    return valid;
  }

  bool check_array(const Node& node, Instance value, Seen* seen) {
    const ArrayRules& rules = *node.arrays;
    if (!check_count(node, rules.size, value.item_count(), "minItems", "maxItems")) return false;
    const Node* rest = rules.is_tuple ? rules.additional : rules.items;
    bool valid = true;
    value.all_items([&](size_t index, Instance item) {
      const Node* schema = index < rules.positions.size() ? rules.positions[index] : rest;
      if (schema == nullptr) return false;
      if (seen) (*seen)[index] = true;
      return valid = check(*schema, item) || failed_in(index);
    });
    if (!valid || (rules.contains && !check_contains(node, value, seen))) return false;
    return !rules.unique || has_distinct_items(value) || violates(node, "uniqueItems");
  }

  bool check_contains(const Node& node, Instance value, Seen* seen) {
    const ArrayRules& rules = *node.arrays;
    const bool marks = seen && node.dialect().draft >= Draft::v2020;
    const size_t needed = rules.contained.min.value_or(1);
    size_t count = 0;
    value.all_items([&](size_t index, Instance item) {
      if (!trial(*rules.contains, item)) return !budget_.used_up();
      if (marks) (*seen)[index] = true;
      return ++count < needed || marks || rules.contained.max;
    });
    if (count == 0 && needed > 0) return violates(node, "contains");
    return check_count(node, rules.contained, count, "minContains", "maxContains");
  }

  bool has_distinct_items(Instance value) {
    if (value.item_count() < 2) return true;
    std::vector<std::pair<size_t, Instance>> items;
    items.reserve(value.item_count());
    size_t cost = 0;
    value.all_items([&](size_t, Instance item) {
      items.emplace_back(hash_value(item, cost), item);
      return true;
    });
    if (!budget_.spend(cost + items.size())) return false;
    std::ranges::sort(items, {}, [](const auto& item) { return item.first; });
    for (size_t i = 0; i < items.size(); ++i) {
      for (size_t j = i + 1; j < items.size() && items[j].first == items[i].first; ++j) {
        if (!budget_.spend(cost) || same_value(items[i].second, items[j].second)) return false;
      }
    }
    return true;
  }

  bool check_object(const Node& node, Instance value, Seen* seen) {
    const ObjectRules& rules = *node.objects;
    const size_t size = value.member_count();
    if (!budget_.spend(size) ||
        !check_count(node, rules.size, size, "minProperties", "maxProperties")) {
      return false;
    }
    size_t required = 0;
    const bool valid = value.all_members([&](size_t index, Instance key, Instance member) {
      const std::string_view name = key.string();
      if (rules.names && !trial(*rules.names, key)) return violates(node, "propertyNames", name);
      const Property* property = rules.find(name);
      if (property && property->required) ++required;
      bool evaluated = false;
      const auto apply = [&](const Node* schema) {
        evaluated = true;
        return check(*schema, member) || failed_in(name);
      };
      if (property && property->schema && !apply(property->schema)) return false;
      for (const auto& [pattern, schema] : rules.patterns) {
        if (matches(*pattern, name) && !apply(schema)) return false;
      }
      if (!evaluated && rules.additional && !apply(rules.additional)) return false;
      if (seen && evaluated) (*seen)[index] = true;
      return !budget_.used_up();
    });
    if (!valid) return false;
    if (required == rules.required_count && rules.dependencies.empty()) return true;
    if (required < rules.required_count && trials_ > 0) return false;
    return check_presence(node, value, seen);
  }

  bool check_presence(const Node& node, Instance value, Seen* seen) {
    const ObjectRules& rules = *node.objects;
    if (!budget_.spend(rules.properties.size() + 4 * value.member_count())) return false;
    const auto members = children_of(value);
    const auto has = [&](std::string_view name) {
      return budget_.spend() &&
             std::ranges::binary_search(members, name, {}, [](const auto& m) { return m.first; });
    };
    for (const Property& property : rules.properties) {
      if (property.required && !has(property.name))
        return violates(node, "required", property.name);
    }
    for (const Dependency& dependency : rules.dependencies) {
      if (!has(dependency.name)) continue;
      if (dependency.schema && !check(*dependency.schema, value, seen)) return false;
      for (const std::string_view name : dependency.names) {
        if (has(name)) continue;
        return violates(node, node.dialect().is_modern() ? "dependentRequired" : "dependencies",
                        name);
      }
    }
    return true;
  }
};

}  // namespace tenet::jsonschema
