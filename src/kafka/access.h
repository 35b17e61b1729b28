// A cluster's ACLs and SCRAM-SHA-512 credentials. A change waits briefly until it shows, and
// making it twice is harmless.
#pragma once

#include <set>
#include <span>

#include "api/access.h"
#include "kafka/connection.h"

namespace tenet::kafka {

// What the linked librdkafka can do. For the rest there is kafka/access_commands.h.
bool can_send(const api::Acl& acl);
bool can_manage_passwords();

// One that `api::Acl` cannot express comes with an empty name. librdkafka also answers with none
// if the broker refused to tell.
Result<std::set<api::Acl>> acls_of(Connection& connection, const std::string& principal);
// Code::not_configured if the broker has no authorizer. A failure may leave some of them changed.
Status create_acls(Connection& connection, std::span<const api::Acl> acls);
Status delete_acls(Connection& connection, std::span<const api::Acl> acls);

constexpr int32_t scram_iterations = 8192;

// For either SCRAM mechanism.
Result<bool> has_password(Connection& connection, const std::string& user);
Status set_password(Connection& connection, const std::string& user, std::string_view password);
Status delete_password(Connection& connection, const std::string& user);

}  // namespace tenet::kafka
