#include "server/broker_change.h"

#include <algorithm>

#include <arpa/inet.h>

#include "kafka/access.h"
#include "kafka/access_commands.h"
#include "registry/rules.h"

namespace tenet::server {
namespace {

using api::Acl;
using Claim = BrokerChange::Claim;

// Kafka compares hosts as text, and Java writes every group of an IPv6 address.
std::string as_java_spells(const std::string& host) {
  in6_addr address{};
  if (inet_pton(AF_INET6, host.c_str(), &address) != 1) return host;
  std::string text;
  for (const uint16_t group : address.s6_addr16) text += fmt::format(":{:x}", ntohs(group));
  return text.substr(1);
}

// Denials come first and go last.
std::vector<Acl> first(api::Grant grant, std::vector<Acl> acls) {
  std::ranges::stable_partition(acls, [&](const Acl& acl) { return acl.permission == grant; });
  return acls;
}

// Moves out of `change` what the linked librdkafka cannot do.
BrokerChange take_unsupported(BrokerChange& change) {
  BrokerChange rest{change.user, change.claim};
  for (const auto list : {&BrokerChange::removed, &BrokerChange::added}) {
    std::ranges::remove_copy_if(change.*list, std::back_inserter(rest.*list), kafka::can_send);
    std::erase_if(change.*list, std::not_fn(kafka::can_send));
  }
  if (kafka::can_manage_passwords()) return rest;
  std::swap(rest.deletes_password, change.deletes_password);
  std::swap(rest.password, change.password);
  return rest;
}

Status refuse_own_user(const kafka::Settings& settings, const BrokerChange& change) {
  const auto own = settings.properties.find("sasl.username");
  if (change.claim == Claim::none || own == settings.properties.end() ||
      own->second != change.user) {
    return {};
  }
  return fail(Code::conflict,
              "The registry itself signs in to Kafka as '{}': choose another name, or create the "
              "user for the registry only",
              change.user);
}

Status claim_user(kafka::Connection& connection, const BrokerChange& change,
                  BrokerChange& undoing) {
  bool has_password = false;
  if (kafka::can_manage_passwords()) {
    TENET_ASSIGN(has_password, kafka::has_password(connection, change.user));
  }
  TENET_ASSIGN(const auto held, kafka::acls_of(connection, registry::principal_of(change.user)));
  if (change.claim == Claim::if_free && (has_password || !held.empty())) {
    return fail(Code::conflict,
                "Kafka already has {} for '{}'. Choose another name, take that user over with "
                "--adopt, or leave Kafka alone with --registry-only",
                has_password ? "a password" : "ACLs", change.user);
  }
  undoing.deletes_password = !has_password && !change.password.empty();
  return {};
}

// An ACL that was there before is someone else's to remove.
Status note_new_acls(kafka::Connection& connection, const std::vector<Acl>& added,
                     std::vector<Acl>& fresh) {
  std::map<std::string, std::set<Acl>> held;
  for (const Acl& acl : added) {
    if (!held.contains(acl.principal)) {
      TENET_ASSIGN(held[acl.principal], kafka::acls_of(connection, acl.principal));
    }
    if (!held[acl.principal].contains(acl)) fresh.push_back(acl);
  }
  return {};
}

Status send(const kafka::Settings& settings, const BrokerChange& change, BrokerChange& undoing) {
  if (change.is_empty()) return {};
  TENET_ASSIGN(auto connection, kafka::Connection::open(RD_KAFKA_PRODUCER, settings));
  undoing.user = change.user;
  if (change.claim != Claim::none) TENET_TRY(claim_user(connection, change, undoing));
  if (change.deletes_password) TENET_TRY(kafka::delete_password(connection, change.user));
  undoing.added = change.removed;
  TENET_TRY(kafka::delete_acls(connection, first(api::Grant::allow, change.removed)));
  TENET_TRY(note_new_acls(connection, change.added, undoing.removed));
  TENET_TRY(kafka::create_acls(connection, first(api::Grant::deny, change.added)));
  if (change.password.empty()) return {};
  return kafka::set_password(connection, change.user, change.password);
}

}  // namespace

std::string broker_name_of(const api::User& user) {
  return user.auth_type == api::AuthType::tls ? "CN=" + user.name : user.name;
}

std::vector<Acl> on_broker(const api::User& user, const std::vector<Acl>& rules) {
  std::vector<Acl> copies;
  if (!user.on_broker) return copies;
  for (Acl rule : rules) {
    if (rule.resource_type == api::ResourceType::cluster) continue;
    rule.principal = registry::principal_of(broker_name_of(user));
    rule.host = as_java_spells(rule.host);
    copies.push_back(std::move(rule));
  }
  return copies;
}

Result<api::BrokerOutcome> carry_out(const kafka::Settings& settings, const BrokerChange& change,
                                     BrokerChange& undoing) {
  if (change.is_empty()) return api::BrokerOutcome{.note = "This holds for the registry only."};
  TENET_TRY(refuse_own_user(settings, change));
  BrokerChange supported = change;
  const BrokerChange rest = take_unsupported(supported);
  const Status sent = send(settings, supported, undoing);
  if (!sent && sent.error().code == Code::not_configured) {
    undoing = {};
    // A password there would open every topic.
    return api::BrokerOutcome{.note =
                                  "Kafka has no authorizer to enforce rules, so this holds "
                                  "for the registry only."};
  }
  // One right covers every step, so without it none was taken.
  if (!sent && sent.error().code == Code::forbidden) undoing = {};
  TENET_TRY(sent);
  if (rest.is_empty())
    return api::BrokerOutcome{api::BrokerState::done, "Kafka has the same change."};
  return by_hand(settings, rest,
                 fmt::format("This build's librdkafka {} cannot make all of the change on Kafka.",
                             rd_kafka_version_str()));
}

api::BrokerOutcome by_hand(const kafka::Settings& settings, const BrokerChange& change,
                           std::string_view why) {
  const kafka::AccessCommands commands(settings.properties);
  std::vector<std::string> lines;
  if (change.deletes_password) lines.push_back(commands.delete_password(change.user));
  for (const Acl& acl : first(api::Grant::allow, change.removed)) {
    lines.push_back(commands.delete_acl(acl));
  }
  for (const Acl& acl : first(api::Grant::deny, change.added)) {
    lines.push_back(commands.create_acl(acl));
  }
  if (!change.password.empty()) {
    lines.push_back(change.claim == Claim::if_free
                        ? commands.set_first_password(change.user, change.password)
                        : commands.set_password(change.user, change.password));
  }
  const std::string_view file = commands.config_file();
  std::string note =
      fmt::format("{} To finish it, run these commands in order{}{}.", why,
                  file.empty() ? "" : ", with a Kafka administrator's client settings in ", file);
  return {api::BrokerState::manual, std::move(note), std::move(lines)};
}

}  // namespace tenet::server
