#include "cli/access_table.h"

#include "cli/output.h"
#include "cli/table.h"

namespace tenet::cli {

void add_resource_flags(Options& options, const std::string& name, const std::string& switch_name,
                        std::vector<std::string>& names, std::vector<std::string>& prefixes) {
  options.add_repeated(name, "NAME", names, "One of exactly this name");
  options.add_repeated(name + "-prefix", "TEXT", prefixes, "All whose names start with this");
  options.add({switch_name, "", "All of them", "", [&names](std::string_view text) -> Status {
                 TENET_ASSIGN(const bool is_on, parse_switch(text));
                 if (is_on) names.emplace_back(api::wildcard);
                 return {};
               }});
}

std::string rules_table(const std::vector<api::Acl>& rules) {
  Table table({"principal", "permission", "operation", "type", "pattern", "name", "host"});
  const auto text = [](auto value) { return std::string(api::name_of(value)); };
  for (const api::Acl& rule : rules) {
    table.add({rule.principal, text(rule.permission), text(rule.operation),
               text(rule.resource_type), text(rule.pattern), rule.name, rule.host});
  }
  return table.as_columns();
}

std::string broker_lines(const std::optional<api::BrokerOutcome>& outcome) {
  if (!outcome) return {};
  std::string lines = fmt::format("\n{}\n", outcome->note);
  for (const std::string& command : outcome->commands) lines += fmt::format("  {}\n", command);
  return lines;
}

Status print_reply(std::string_view json, const std::optional<api::BrokerOutcome>& outcome) {
  if (outcome && outcome->state == api::BrokerState::manual) {
    warn("The change is not complete on Kafka until the commands in kafka.commands are run");
  }
  return print_json(json);
}

}  // namespace tenet::cli
