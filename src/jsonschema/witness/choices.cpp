// The ways to meet or break the keywords that apply to values of every type.
#include "jsonschema/witness/search.h"

namespace tenet::jsonschema {
namespace {

void forbid_all(Sketch& sketch, const Nodes& schemas, size_t except = SIZE_MAX) {
  for (size_t i = 0; i < schemas.size(); ++i) {
    if (i != except) sketch.forbid(*schemas[i]);
  }
}

// Members are first tried singly, since most exclude each other and pairs are many.
void overlap(Branches& branches, const Nodes& members) {
  Nodes viable;
  for (const Node* member : members) {
    if (branches.is_over()) return;
    Sketch alone = branches.base;
    alone.require(*member);
    if (!branches.search.is_feasible(alone)) continue;
    for (const Node* earlier : viable) {
      branches.attempt([&](Sketch& next) {
        next.require(*earlier);
        next.require(*member);
      });
    }
    viable.push_back(member);
  }
}

void break_condition(Branches& branches, const GeneralRules& rules) {
  if (rules.then) {
    branches.attempt([&](Sketch& next) {
      next.require(*rules.condition);
      next.forbid(*rules.then);
    });
  }
  if (rules.otherwise) {
    branches.attempt([&](Sketch& next) { forbid_all(next, {rules.condition, rules.otherwise}); });
  }
}

void meet_condition(Branches& branches, const GeneralRules& rules) {
  branches.attempt([&](Sketch& next) {
    next.require(*rules.condition);
    if (rules.then) next.require(*rules.then);
  });
  branches.attempt([&](Sketch& next) {
    next.forbid(*rules.condition);
    if (rules.otherwise) next.require(*rules.otherwise);
  });
}

}  // namespace

void break_in_place(Branches& branches, const Node& schema, const json::Value& value) {
  const GeneralRules& rules = rules_in(schema.general);
  const auto forbid = [&](const Node* part) {
    if (part != nullptr) branches.attempt([&](Sketch& next) { next.forbid(*part); });
  };
  for (const Link& link : rules.links) forbid(link.target);
  if (rules.all_of) std::ranges::for_each(*rules.all_of, forbid);
  if (rules.any_of) branches.attempt([&](Sketch& next) { forbid_all(next, *rules.any_of); });
  if (rules.one_of) {
    branches.attempt([&](Sketch& next) { forbid_all(next, *rules.one_of); });
    overlap(branches, *rules.one_of);
  }
  if (rules.negation) branches.attempt([&](Sketch& next) { next.require(*rules.negation); });
  if (rules.condition) break_condition(branches, rules);
  if (rules.enumeration || rules.constant) {
    // Of all the ways to differ from the listed values, this tries only being larger.
    branches.search.doubt();
    const size_t size = value.if_array() ? value.if_array()->size() : value.if_object()->size();
    branches.attempt([&](Sketch& next) {
      next.refuted.pop_back();
      next.limit({.min = size + 1});
    });
  }
}

bool mend_in_place(Branches& branches, const Node& schema) {
  const GeneralRules& rules = rules_in(schema.general);
  if (rules.any_of && choose(branches.base, &rules.any_of)) {
    for (const Node* member : *rules.any_of) {
      branches.attempt([&](Sketch& next) { next.require(*member); });
    }
  } else if (rules.one_of && choose(branches.base, &rules.one_of)) {
    for (size_t i = 0; i < rules.one_of->size(); ++i) {
      branches.attempt([&](Sketch& next) {
        next.require(*(*rules.one_of)[i]);
        forbid_all(next, *rules.one_of, i);
      });
    }
  } else if (rules.condition && choose(branches.base, static_cast<const void*>(&rules.condition))) {
    meet_condition(branches, rules);
  } else {
    return false;
  }
  return true;
}

}  // namespace tenet::jsonschema
