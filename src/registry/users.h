// The commands that change users and rules. Each advances the transaction, and none may take the
// right to administer from the last user who has it.
#pragma once

#include <span>

#include "registry/transaction.h"

namespace tenet::registry {

// By user, the extra with the ID of the Kafka cluster on which Tenet made that user. On any other
// cluster the name is a stranger's.
constexpr std::string_view broker_kind = "broker";

void note_broker(Transaction& txn, const api::User& user, std::string_view cluster_id);
bool was_made_on(const State& state, const api::User& user, std::string_view cluster_id);

Result<const api::User*> find_user(const State& state, std::string_view name);
Status require_free_name(const State& state, std::string_view name);
bool is_administrator(const Transaction& txn, const api::User& user);

// The audit entries of their creation.
api::AuditEntry creation_of(const api::User& user);
api::AuditEntry creation_of(const api::Acl& rule);

// `rules` are taken as they are.
Status create_user(Transaction& txn, const api::User& user, std::span<const api::Acl> rules);
// `user` is a stored one with a new verifier or certificate.
void rotate_user(Transaction& txn, api::User user);
// Its rules go with it.
Status remove_user(Transaction& txn, const api::User& user);

// These return the rules that changed. Removing fails if one is not there.
Result<std::vector<api::Acl>> add_rules(Transaction& txn, std::span<const api::Acl> rules);
Result<std::vector<api::Acl>> remove_rules(Transaction& txn, std::span<const api::Acl> rules);

}  // namespace tenet::registry
