// A schema's `ruleSet`. The registry stores, hashes and returns rules; clients run them.
#pragma once

#include <array>

#include <tenet/schema.h>

#include "api/codec.h"

namespace tenet::api {

constexpr auto names_of(RuleKind) {
  return std::to_array<std::string_view>({"TRANSFORM", "CONDITION"});
}
constexpr auto names_of(RuleMode) {
  return std::to_array<std::string_view>(
      {"WRITEREAD", "WRITE", "READ", "UPGRADE", "DOWNGRADE", "UPDOWN"});
}
constexpr auto names_of(RuleSite) {
  return std::to_array<std::string_view>({"ALL", "CLIENT", "GATEWAY", "SERVER", "NONE"});
}

constexpr auto members_of(Of<Rule>) {
  return std::tuple{Member{"name", &Rule::name},
                    Member{"doc", &Rule::doc},
                    Member{"kind", &Rule::kind},
                    Member{"mode", &Rule::mode},
                    Member{"type", &Rule::type},
                    Member{"tags", &Rule::tags},
                    Member{"params", &Rule::params},
                    Member{"expr", &Rule::expr},
                    Member{"onSuccess", &Rule::on_success},
                    Member{"onFailure", &Rule::on_failure},
                    Member{"disabled", &Rule::disabled}};
}

constexpr auto members_of(Of<RuleSet>) {
  return std::tuple{Member{"migrationRules", &RuleSet::migration_rules},
                    Member{"domainRules", &RuleSet::domain_rules},
                    Member{"encodingRules", &RuleSet::encoding_rules},
                    Member{"enableAt", &RuleSet::enable_at}};
}

Status validate(const std::optional<RuleSet>& rules);

// The rules of `over` replace those of the same name, and run last.
std::optional<RuleSet> merge(const std::optional<RuleSet>& under,
                             const std::optional<RuleSet>& over);

}  // namespace tenet::api
