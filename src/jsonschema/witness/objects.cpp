#include <unordered_set>

#include "jsonschema/witness/search.h"

namespace tenet::jsonschema {
namespace {

// In order, each once.
class NameSet {
 public:
  bool add(std::string_view name) {
    const bool is_new = known_.emplace(name).second;
    if (is_new) list.emplace_back(name);
    return is_new;
  }

  std::vector<std::string> list;

 private:
  std::unordered_set<std::string> known_;
};

// Whether some schema that `schema` applies in place could count the member as evaluated.
bool may_be_evaluated(Search& search, const Node& schema, std::string_view name) {
  return std::ranges::any_of(search.closure_of({{&schema}}), [&](const Node* part) {
    const ObjectRules& rules = rules_in(part->objects);
    return part != &schema &&
           (rest_of(rules) || !schemas_for_name(rules, name, search.budget).empty());
  });
}

Goal goal_of_member(Search& search, const Sketch& sketch, std::string_view name) {
  const auto decided = sketch.members.find(name);
  Goal goal = decided == sketch.members.end() ? Goal() : decided->second;
  for (const Node* schema : sketch.goal.valid) {
    const ObjectRules& rules = rules_in(schema->objects);
    const Nodes own = schemas_for_name(rules, name, search.budget);
    goal.valid.insert(goal.valid.end(), own.begin(), own.end());
    if (own.empty() && rest_of(rules) &&
        (rules.additional || !may_be_evaluated(search, *schema, name))) {
      goal.valid.push_back(rest_of(rules));
    }
  }
  return goal;
}

Found value_of_member(Search& search, const Sketch& sketch, const std::string& name,
                      const Node* invalid = nullptr) {
  if (!search.budget.spend(sketch.goal.valid.size()) || sketch.absent.contains(name)) return {};
  for (const Node* schema : sketch.goal.valid) {
    const Node* names = rules_in(schema->objects).names;
    if (names && search.is_valid(*names, name) != true) return {};
  }
  Goal goal = goal_of_member(search, sketch, name);
  if (invalid != nullptr) goal.invalid.push_back(invalid);
  return search.solve(std::move(goal));
}

// Every name that some schema treats in a way of its own, then `fresh` that none mentions. Only a
// sample stands for the names that a pattern or `propertyNames` singles out.
NameSet telling_names(Search& search, const Sketch& sketch, size_t fresh) {
  NameSet names;
  std::vector<const Pattern*> patterns;
  Nodes name_schemas;
  for (const auto& [name, goal] : sketch.members) names.add(name);
  for (const Node* schema : search.closure_of(sketch.goal)) {
    const ObjectRules& rules = rules_in(schema->objects);
    if (!search.budget.spend(6 * (rules.properties.size() + rules.dependencies.size()))) break;
    for (const Property& property : rules.properties) names.add(property.name);
    for (const Dependency& dependency : rules.dependencies) {
      names.add(dependency.name);
      for (const std::string_view name : dependency.names) names.add(name);
    }
    for (const PatternProperty& entry : rules.patterns) patterns.push_back(entry.pattern);
    if (rules.names) name_schemas.push_back(rules.names);
  }
  for (size_t number = 1; fresh > 0; ++number) {
    if (names.add(number == 1 ? "extra" : "extra" + std::to_string(number))) --fresh;
  }
  if (!patterns.empty() || !name_schemas.empty()) search.doubt();
  for (const bool all : {false, true}) {
    for (const Pattern* pattern : patterns) {
      for (const std::string& name : search.examples_of(*pattern, all)) {
        if (search.budget.spend(6)) names.add(name);
      }
    }
  }
  if (name_schemas.empty()) return names;
  any_scalar(search, JsonKind::string, search.closure_of({name_schemas}),
             [&](const json::Value& name) {
               names.add(*name.if_string());
               return !search.budget.spend(6);
             });
  return names;
}

void break_member(Branches& branches, const ObjectRules& rules, const std::string& name) {
  Search& search = branches.search;
  Nodes schemas = schemas_for_name(rules, name, search.budget);
  if (schemas.empty() && rest_of(rules)) schemas.push_back(rest_of(rules));
  for (const Node* schema : schemas) {
    // Most members cannot break, which is quicker to learn without building the object.
    if (!value_of_member(search, branches.base, name, schema)) continue;
    branches.attempt([&](Sketch& next) { next.members[name].invalid.push_back(schema); });
  }
  if (rules.names && search.is_valid(*rules.names, name) == false) {
    branches.attempt([&](Sketch& next) { next.members.try_emplace(name); });
  }
}

void break_dependency(Branches& branches, const Dependency& dependency) {
  const std::string name(dependency.name);
  for (const std::string_view needed : dependency.names) {
    branches.attempt([&](Sketch& next) {
      next.members.try_emplace(name);
      next.absent.emplace(needed);
    });
  }
  if (dependency.schema == nullptr) return;
  branches.attempt([&](Sketch& next) {
    next.members.try_emplace(name);
    next.forbid(*dependency.schema);
  });
}

bool is_required(const Sketch& sketch, std::string_view name) {
  return std::ranges::any_of(sketch.goal.valid, [&](const Node* schema) {
    const Property* property = rules_in(schema->objects).find(name);
    return property != nullptr && property->required;
  });
}

}  // namespace

Found build_object(Search& search, const Sketch& sketch) {
  Sketch sizes{.least = sketch.least, .most = sketch.most};
  NameSet present;
  for (const Node* schema : sketch.goal.valid) {
    const ObjectRules& rules = rules_in(schema->objects);
    if (!search.budget.spend(rules.properties.size() / 8 + 6 * rules.required_count)) return {};
    sizes.limit(rules.size);
    for (const Property& property : rules.properties) {
      if (property.required) present.add(property.name);
    }
  }
  for (const auto& [name, goal] : sketch.members) present.add(name);
  if (std::max<uint64_t>(present.list.size(), sizes.least) > sizes.most) return {};
  if (sizes.least > Search::most_entries) return search.give_up();

  json::Object object;
  for (const std::string& name : present.list) {
    Found value = value_of_member(search, sketch, name);
    if (!value) return {};
    object.push_back({name, std::move(*value)});
  }
  if (object.size() >= sizes.least) return object;
  for (const std::string& name : telling_names(search, sketch, sizes.least).list) {
    if (!present.add(name)) continue;
    if (Found value = value_of_member(search, sketch, name)) {
      object.push_back({name, std::move(*value)});
    }
    if (object.size() == sizes.least) return object;
  }
  return {};
}

void break_object(Branches& branches, const Node& schema) {
  const ObjectRules& rules = rules_in(schema.objects);
  for (const Property& property : rules.properties) {
    if (branches.is_over()) return;
    if (property.schema) break_member(branches, rules, std::string(property.name));
  }
  if (!branches.is_over() && (!rules.patterns.empty() || rest_of(rules) || rules.names)) {
    for (const std::string& name : telling_names(branches.search, branches.base, 1).list) {
      if (branches.is_over()) return;
      if (!rules.declared(name)) break_member(branches, rules, name);
    }
  }
  for (const Property& property : rules.properties) {
    if (!property.required || !branches.search.budget.spend(branches.base.goal.valid.size()) ||
        is_required(branches.base, property.name)) {
      continue;
    }
    branches.attempt([&](Sketch& next) { next.absent.emplace(property.name); });
  }
  for (const Dependency& dependency : rules.dependencies) break_dependency(branches, dependency);
  break_size(branches, rules.size);
}

bool mend_object(Branches& branches, const Node& schema, const json::Value& value) {
  for (const Dependency& dependency : rules_in(schema.objects).dependencies) {
    if (!branches.search.budget.spend(1 + branches.base.chosen.size() / 8) ||
        value.find(dependency.name) == nullptr || !choose(branches.base, &dependency)) {
      continue;
    }
    branches.attempt([&](Sketch& next) { next.absent.emplace(dependency.name); });
    branches.attempt([&](Sketch& next) {
      next.members.try_emplace(std::string(dependency.name));
      for (const std::string_view name : dependency.names)
        next.members.try_emplace(std::string(name));
      if (dependency.schema) next.require(*dependency.schema);
    });
    return true;
  }
  return false;
}

}  // namespace tenet::jsonschema
