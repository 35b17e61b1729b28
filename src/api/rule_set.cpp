#include "api/rule_set.h"

#include <algorithm>
#include <cctype>

namespace tenet::api {
namespace {

constexpr size_t longest_rule_name = 256;

bool is_valid_name(std::string_view name) {
  const auto starts = [](unsigned char c) { return std::isalpha(c) != 0 || c == '_' || c >= 0x80; };
  const auto goes_on = [&](unsigned char c) {
    return starts(c) || std::isdigit(c) != 0 || c == '-';
  };
  return !name.empty() && name.size() <= longest_rule_name && starts(name[0]) &&
         std::ranges::all_of(name, goes_on);
}

// Empty if the rule is sound.
std::string_view fault_of(const Rule& rule, bool among_migrations) {
  if (!is_valid_name(rule.name)) {
    return "needs a name of at most 256 letters, digits, '_' and '-', starting with a letter or "
           "'_'";
  }
  if (rule.type.empty()) return "has no type";
  const bool migrates = rule.mode >= RuleMode::upgrade;
  if (among_migrations && !migrates) return "needs the mode UPGRADE, DOWNGRADE or UPDOWN";
  if (!among_migrations && migrates) return "needs the mode WRITE, READ or WRITEREAD";
  const bool both_ways = rule.mode == RuleMode::write_read || rule.mode == RuleMode::up_down;
  if (!both_ways && (rule.on_success + rule.on_failure).find(',') != std::string::npos) {
    return "has two actions, which needs the mode WRITEREAD or UPDOWN";
  }
  return {};
}

}  // namespace

bool RuleSet::has_rule_of_type(std::string_view type) const {
  return std::ranges::any_of(phases, [&](auto phase) {
    return std::ranges::find(this->*phase, type, &Rule::type) != (this->*phase).end();
  });
}

void RuleSet::remove_rules(const StringSet& names) {
  for (const auto phase : phases) {
    std::erase_if(this->*phase, [&](const Rule& rule) { return names.contains(rule.name); });
  }
}

Status validate(const std::optional<RuleSet>& rules) {
  if (!rules) return {};
  std::set<std::string_view> names;
  for (const auto phase : RuleSet::phases) {
    for (const Rule& rule : *rules.*phase) {
      std::string_view fault = fault_of(rule, phase == &RuleSet::migration_rules);
      if (!names.insert(rule.name).second) fault = "appears twice";
      if (fault.empty()) continue;
      return fail(Code::invalid_rule_set, "Rule '{}' {}", excerpt(rule.name), fault);
    }
  }
  return {};
}

std::optional<RuleSet> merge(const std::optional<RuleSet>& under,
                             const std::optional<RuleSet>& over) {
  if (!under || !over) return under ? under : over;
  RuleSet merged = *under;
  for (const auto phase : RuleSet::phases) {
    const std::vector<Rule>& winners = *over.*phase;
    std::set<std::string_view> names;
    for (const Rule& rule : winners) names.insert(rule.name);
    std::erase_if(merged.*phase, [&](const Rule& rule) { return names.contains(rule.name); });
    (merged.*phase).insert((merged.*phase).end(), winners.begin(), winners.end());
  }
  if (over->enable_at) merged.enable_at = over->enable_at;
  return merged;
}

}  // namespace tenet::api
