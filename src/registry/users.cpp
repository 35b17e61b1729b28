#include "registry/users.h"

#include <set>

#include "registry/rules.h"

namespace tenet::registry {
namespace {

using api::Acl;

std::string_view user_of(const Acl& rule) {
  return std::string_view(rule.principal).substr(api::principal_prefix.size());
}

// "allow Read on topic prefix orders"
std::string describe(const Acl& rule) {
  return fmt::format("{} {} on {} {}{}{}", api::name_of(rule.permission),
                     api::name_of(rule.operation), api::name_of(rule.resource_type),
                     rule.pattern == api::Pattern::prefix ? "prefix " : "", rule.name,
                     rule.host == api::wildcard ? "" : " from " + rule.host);
}

std::string describe(const api::User& user) {
  return fmt::format("{}{}", api::name_of(user.auth_type), user.superuser ? ", administrator" : "");
}

void put_rule(Transaction& txn, const Acl& rule, bool exists) {
  txn.add(PutRule{rule, exists});
  api::AuditEntry entry = creation_of(rule);
  if (!exists) entry.old_value.swap(entry.new_value);
  txn.audit(std::move(entry));
}

// A token or an outside certificate does not count: its issuer may be gone when it is needed.
bool has_administrator(const Transaction& txn) {
  for (const auto& [name, user] : txn.state().users.all()) {
    if (is_administrator(txn, *user)) return true;
  }
  return false;
}

Status advance_keeping_an_administrator(Transaction& txn) {
  const bool had_one = has_administrator(txn);
  txn.advance();
  if (!had_one || has_administrator(txn)) return {};
  return fail(Code::conflict, "That would remove the last administrator: create another one first");
}

Status check_count(std::span<const Acl> rules) {
  if (rules.size() <= most_rules_at_once) return {};
  return fail(Code::unprocessable, "Too many rules at once: the limit is {}", most_rules_at_once);
}

}  // namespace

void note_broker(Transaction& txn, const api::User& user, std::string_view cluster_id) {
  txn.add(PutExtra{{std::string(broker_kind), user.name, api::to_json(cluster_id)}});
}

bool was_made_on(const State& state, const api::User& user, std::string_view cluster_id) {
  const std::string* noted = state.extra(broker_kind, user.name);
  return noted != nullptr && *noted == api::to_json(cluster_id);
}

Result<const api::User*> find_user(const State& state, std::string_view name) {
  if (const auto* user = state.users.find(name)) return user->get();
  return fail(Code::not_found, "There is no user '{}'", excerpt(name));
}

Status require_free_name(const State& state, std::string_view name) {
  if (state.users.find(name) == nullptr) return {};
  return fail(Code::conflict, "The user '{}' exists already", excerpt(name));
}

bool is_administrator(const Transaction& txn, const api::User& user) {
  const Caller from_here{user.name, txn.caller().address, user.superuser};
  return Access(txn.state(), from_here).may_administer();
}

api::AuditEntry creation_of(const api::User& user) {
  return {.action = "user", .target = user.name, .new_value = describe(user)};
}

api::AuditEntry creation_of(const Acl& rule) {
  return {.action = "permission", .target = rule.principal, .new_value = describe(rule)};
}

Status create_user(Transaction& txn, const api::User& user, std::span<const Acl> rules) {
  TENET_TRY(require_free_name(txn.state(), user.name));
  txn.add(PutUser{user.name, user});
  txn.audit(creation_of(user));
  for (const Acl& rule : rules) put_rule(txn, rule, true);
  txn.advance();
  return {};
}

void rotate_user(Transaction& txn, api::User user) {
  user.rotated_ms = txn.now().time_since_epoch().count();
  txn.audit({.action = "user",
             .target = user.name,
             .old_value = describe(user),
             .new_value = describe(user) + ", rotated"});
  txn.add(PutUser{user.name, user});
  txn.advance();
}

Status remove_user(Transaction& txn, const api::User& user) {
  for (const Acl& rule : txn.state().rules.of_principal(principal_of(user.name))) {
    put_rule(txn, rule, false);
  }
  txn.add(PutUser{user.name, std::nullopt});
  if (user.on_broker) txn.add(PutExtra{{std::string(broker_kind), user.name, std::nullopt}});
  txn.audit({.action = "user", .target = user.name, .old_value = describe(user)});
  return advance_keeping_an_administrator(txn);
}

Result<std::vector<Acl>> add_rules(Transaction& txn, std::span<const Acl> rules) {
  TENET_TRY(check_count(rules));
  std::set<Acl> added;
  for (const Acl& given : rules) {
    TENET_ASSIGN(const Acl rule, checked_rule(given));
    // A misspelt name would otherwise lie in wait for a later user.
    const bool names_local_user = user_of(rule).find_first_of(":=") == std::string_view::npos;
    if (names_local_user && user_of(rule) != api::wildcard) {
      TENET_TRY(find_user(txn.state(), user_of(rule)));
    }
    if (!txn.state().rules.contains(rule) && added.insert(rule).second) put_rule(txn, rule, true);
  }
  TENET_TRY(advance_keeping_an_administrator(txn));
  return std::vector(added.begin(), added.end());
}

Result<std::vector<Acl>> remove_rules(Transaction& txn, std::span<const Acl> rules) {
  TENET_TRY(check_count(rules));
  std::set<Acl> removed;
  for (const Acl& given : rules) {
    // An imported rule may be one that could not be added.
    const bool is_exact = txn.state().rules.contains(given);
    TENET_ASSIGN(const Acl rule, is_exact ? Result<Acl>(given) : checked_rule(given));
    if (!txn.state().rules.contains(rule)) {
      return fail(Code::not_found, "{} has no rule '{}'", excerpt(rule.principal),
                  excerpt(describe(rule), 300));
    }
    if (removed.insert(rule).second) put_rule(txn, rule, false);
  }
  TENET_TRY(advance_keeping_an_administrator(txn));
  return std::vector(removed.begin(), removed.end());
}

}  // namespace tenet::registry
