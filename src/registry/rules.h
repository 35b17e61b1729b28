// Where rules come from: roles, or an administrator's own words. Errors are Code::unprocessable.
#pragma once

#include "api/user_requests.h"

namespace tenet::registry {

constexpr size_t most_rules_at_once = 10'000;

// What the registry keeps on Kafka. Whoever could write there could change anything.
struct Reserved {
  std::vector<std::string> topics;
  std::vector<std::string> groups;
  std::vector<std::string> transactional_ids;
};

std::string principal_of(std::string_view user);
bool is_topic_name(std::string_view name);
Status check_user_name(std::string_view name);

// The rule in its one spelling. It fails if the rule could never match anything.
Result<api::Acl> checked_rule(api::Acl rule);

// What the roles allow, and a denial of all that is reserved. Sorted, with no repeats.
Result<std::vector<api::Acl>> rules_for(const api::NewUser& user, const Reserved& reserved);

}  // namespace tenet::registry
