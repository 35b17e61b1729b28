// What `tenet user` and `tenet acl` share: rules as flags and as a table, and the broker's part.
#pragma once

#include "api/user_requests.h"
#include "cli/options.h"

namespace tenet::cli {

// Declares --NAME and --NAME-prefix, both repeatable, and a switch that adds the name `*`.
void add_resource_flags(Options& options, const std::string& name, const std::string& switch_name,
                        std::vector<std::string>& names, std::vector<std::string>& prefixes);

std::string rules_table(const std::vector<api::Acl>& rules);

// The note, and any commands that are left to run, after an empty line.
std::string broker_lines(const std::optional<api::BrokerOutcome>& outcome);

// With JSON output, which a script may not look into, work that is left also gets a warning.
Status print_reply(std::string_view json, const std::optional<api::BrokerOutcome>& outcome);

}  // namespace tenet::cli
