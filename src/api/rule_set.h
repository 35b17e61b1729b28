// A schema's `ruleSet`. The registry stores, hashes and returns rules; clients run them.
#pragma once

#include <array>

#include "api/codec.h"

namespace tenet::api {

enum class RuleKind { transform, condition };
enum class RuleMode { write_read, write, read, upgrade, downgrade, up_down };
enum class RuleSite { all, client, gateway, server, none };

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

struct Rule {
  std::string name;
  std::string doc;
  RuleKind kind = RuleKind::transform;
  RuleMode mode = RuleMode::write_read;
  std::string type;
  StringSet tags;
  StringMap<std::string> params;
  std::string expr;
  std::string on_success;
  std::string on_failure;
  bool disabled = false;

  bool operator==(const Rule&) const = default;
};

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

struct RuleSet {
  std::vector<Rule> migration_rules;
  std::vector<Rule> domain_rules;
  std::vector<Rule> encoding_rules;
  std::optional<RuleSite> enable_at;

  // The three lists, in the order in which a GUID hashes them.
  static constexpr std::array phases = {&RuleSet::migration_rules, &RuleSet::domain_rules,
                                        &RuleSet::encoding_rules};

  [[nodiscard]] bool has_rule_of_type(std::string_view type) const;
  void remove_rules(const StringSet& names);

  bool operator==(const RuleSet&) const = default;
};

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
