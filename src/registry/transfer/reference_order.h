// Puts versions in an order in which each comes after those that it refers to.
#pragma once

#include <deque>
#include <set>

#include "registry/schema.h"

namespace tenet::registry {

class ReferenceOrder {
 public:
  // Appends to `ordered` whatever `start` needs and then `start`, leaving out what an earlier call
  // gave. `targets_of(name)` returns the versions that one refers to, as a vector, or nothing if
  // there is no such version. Another registry's data may have such gaps, and even cycles.
  template <class TargetsOf>
  void add(const VersionName& start, const TargetsOf& targets_of,
           std::deque<VersionName>& ordered) {
    std::vector<Step> steps = {{start}};
    while (!steps.empty()) {
      Step step = std::move(steps.back());
      steps.pop_back();
      if (step.has_its_targets) {
        ordered.push_back(std::move(step.name));
        continue;
      }
      if (!seen_.insert(step.name).second) continue;
      std::optional<std::vector<VersionName>> targets = targets_of(step.name);
      if (!targets) continue;
      steps.push_back({std::move(step.name), true});
      for (VersionName& target : *targets) steps.push_back({std::move(target)});
    }
  }

 private:
  struct Step {
    VersionName name;
    bool has_its_targets = false;
  };

  std::set<VersionName> seen_;
};

}  // namespace tenet::registry
