// /tenet/v1/users and /tenet/v1/acls
#include "auth/password.h"
#include "kafka/describe.h"
#include "registry/users.h"
#include "server/brokers.h"
#include "server/sign_in.h"

namespace tenet::server {
namespace {

using api::Acl;
using api::BrokerOutcome;
using registry::Transaction;

// What the user is given, and what the registry keeps of it.
struct Secret {
  api::Credential credential;
  std::string verifier;
  std::string fingerprint;
};

Result<Secret> make_secret(const Node& node, const api::User& user) {
  if (user.auth_type == api::AuthType::tls) {
    TENET_ASSIGN(const auth::Issued issued, issue_client_certificate(node, user.name));
    return Secret{{"", issued.certificate, issued.key, issued.authority}, "", issued.fingerprint};
  }
  Secret secret{{auth::generate_password()}};
  TENET_ASSIGN(secret.verifier, auth::make_verifier(secret.credential.password));
  return secret;
}

// The same in every run of a request.
Result<api::Credential> give_secret(const Call& call, const Transaction& txn, api::User& user) {
  TENET_ASSIGN(const Secret* secret, txn.facts().remember<Secret>(
                                         "secret", [&] { return make_secret(call.node(), user); }));
  user.verifier = secret->verifier;
  user.certificate = secret->fingerprint;
  return secret->credential;
}

Status require_sign_in(const Call& call) {
  if (call.node().settings.auth) return {};
  return fail(Code::not_configured, "Users and rules need sign-in: start the server with --auth");
}

Result<const std::string*> attached_cluster(const Brokers& brokers, const Transaction& txn) {
  return txn.facts().remember<std::string>("cluster", [&]() -> Result<std::string> {
    TENET_ASSIGN(
        auto connection,
        kafka::Connection::open(RD_KAFKA_PRODUCER, brokers.settings()).map_error(as_reply));
    std::string id = kafka::cluster_id(connection);
    if (id.empty()) return fail(Code::unavailable, "Kafka does not give its cluster ID");
    return id;
  });
}

// After a restore, or a change of settings, the attached Kafka may not be the user's.
Result<bool> is_elsewhere(const Call& call, const Transaction& txn, const api::User& user) {
  const Brokers* brokers = call.node().brokers.get();
  if (brokers == nullptr || !user.on_broker) return false;
  TENET_ASSIGN(const std::string* cluster, attached_cluster(*brokers, txn));
  return !was_made_on(txn.state(), user, *cluster);
}

std::string remark_on_elsewhere(const api::User& user) {
  return fmt::format("'{}' was made on another Kafka cluster, and is changed on neither.",
                     user.name);
}

// Only the first run of a request changes Kafka.
Result<BrokerOutcome> tell_kafka(Call& call, const Transaction& txn, const BrokerChange& change,
                                 bool registry_only) {
  Brokers* brokers = call.node().brokers.get();
  if (brokers == nullptr) {
    return BrokerOutcome{.note = "No Kafka is attached, so this holds for the registry only."};
  }
  const auto tell = [&]() -> Result<BrokerOutcome> {
    const bool is_skipped = registry_only && !change.is_empty();
    if (is_skipped) return by_hand(brokers->settings(), change, "Kafka was left as it is.");
    return brokers->change(call, change);
  };
  TENET_ASSIGN(const auto* outcome, txn.facts().remember<BrokerOutcome>("kafka", tell));
  return *outcome;
}

std::vector<Acl> rules_of(const Transaction& txn, const api::User& user) {
  return txn.state().rules.of_principal(registry::principal_of(user.name));
}

api::UserReply describe(const Transaction& txn, const api::User& user,
                        api::Credential credential = {}) {
  return {std::move(credential),
          user.name,
          user.auth_type,
          is_administrator(txn, user),
          user.on_broker,
          user.created_ms,
          user.rotated_ms == 0 ? std::nullopt : std::optional(user.rotated_ms),
          rules_of(txn, user)};
}

Status list_users(Call& call, Transaction& txn) {
  api::UserList list{.kafka = call.node().brokers != nullptr};
  for (const auto& [name, user] : txn.state().users.all())
    list.users.push_back(describe(txn, *user));
  return call.reply(list);
}

Status show_user(Call& call, Transaction& txn) {
  TENET_ASSIGN(const api::User* user, find_user(txn.state(), call.parameter("name")));
  return call.reply(describe(txn, *user));
}

Status create_user(Call& call, Transaction& txn) {
  TENET_TRY(require_sign_in(call));
  TENET_ASSIGN(const api::NewUser* wanted, call.body<api::NewUser>());
  const Brokers* brokers = call.node().brokers.get();
  TENET_ASSIGN(const std::vector<Acl> rules,
               rules_for(*wanted, brokers != nullptr ? brokers->reserved() : registry::Reserved()));
  TENET_TRY(require_free_name(txn.state(), wanted->name));
  api::User user{.name = wanted->name,
                 .auth_type = wanted->auth_type,
                 .superuser = wanted->administrator,
                 .on_broker = brokers != nullptr && !wanted->registry_only};
  if (call.flag("dryRun")) {
    api::UserReply preview = describe(txn, user);
    preview.rules = rules;
    return call.reply(preview);
  }

  TENET_ASSIGN(const api::Credential credential, give_secret(call, txn, user));
  BrokerChange change;
  const std::string* cluster = nullptr;
  if (user.on_broker) {
    TENET_ASSIGN(cluster, attached_cluster(*brokers, txn));
    change = {.user = broker_name_of(user),
              .claim = wanted->adopt ? BrokerChange::Claim::takeover : BrokerChange::Claim::if_free,
              .added = on_broker(user, rules),
              .password = credential.password};
  }
  TENET_ASSIGN(const BrokerOutcome outcome, tell_kafka(call, txn, change, false));
  user.on_broker = outcome.state != api::BrokerState::none;
  if (user.on_broker) note_broker(txn, user, *cluster);
  user.created_ms = txn.now().time_since_epoch().count();
  TENET_TRY(registry::create_user(txn, user, rules));
  api::UserReply reply = describe(txn, user, credential);
  reply.kafka = outcome;
  return call.reply(reply);
}

Status rotate_user(Call& call, Transaction& txn) {
  TENET_TRY(require_sign_in(call));
  TENET_ASSIGN(const api::User* stored, find_user(txn.state(), call.parameter("name")));
  api::User user = *stored;
  TENET_ASSIGN(const api::Credential credential, give_secret(call, txn, user));
  const bool has_password = user.auth_type != api::AuthType::tls;
  TENET_ASSIGN(const bool elsewhere, has_password ? is_elsewhere(call, txn, user) : false);
  const BrokerChange change{.user = user.name,
                            .password = user.on_broker && !elsewhere ? credential.password : ""};
  TENET_ASSIGN(BrokerOutcome outcome, tell_kafka(call, txn, change, false));
  if (elsewhere) outcome.note = remark_on_elsewhere(user);
  if (user.on_broker && !has_password) {
    outcome.note =
        "Kafka takes the old certificate too. To shut it out, remove the user and "
        "create one of another name.";
  }
  registry::rotate_user(txn, user);
  TENET_ASSIGN(stored, find_user(txn.state(), user.name));
  api::UserReply reply = describe(txn, *stored, credential);
  reply.kafka = std::move(outcome);
  return call.reply(reply);
}

Status remove_user(Call& call, Transaction& txn) {
  TENET_TRY(require_sign_in(call));
  TENET_ASSIGN(const api::User* user, find_user(txn.state(), call.parameter("name")));
  api::UserReply reply = describe(txn, *user);
  const bool registry_only = call.flag("registryOnly");
  TENET_ASSIGN(const bool elsewhere, registry_only ? false : is_elsewhere(call, txn, *user));
  TENET_TRY(registry::remove_user(txn, *user));
  if (elsewhere) {
    reply.kafka = BrokerOutcome{.note = remark_on_elsewhere(*user)};
    return call.reply(reply);
  }
  const BrokerChange change{
      .user = broker_name_of(*user),
      .deletes_password = user->on_broker && user->auth_type != api::AuthType::tls,
      .removed = on_broker(*user, reply.rules)};
  TENET_ASSIGN(reply.kafka, tell_kafka(call, txn, change, registry_only));
  return call.reply(reply);
}

Status list_rules(Call& call, Transaction& txn) {
  const std::optional<std::string_view> principal = call.query("principal");
  if (!principal) return call.reply(api::AclReply{txn.state().rules.all()});
  if (principal->starts_with(api::principal_prefix)) {
    return call.reply(api::AclReply{txn.state().rules.of_principal(*principal)});
  }
  return fail(Code::bad_request, "The parameter principal must be of the form User:NAME");
}

template <auto command, std::vector<Acl> BrokerChange::* copies>
Status change_rules(Call& call, Transaction& txn) {
  TENET_TRY(require_sign_in(call));
  TENET_ASSIGN(const api::AclRequest* request, call.body<api::AclRequest>());
  api::AclReply reply;
  TENET_ASSIGN(reply.rules, command(txn, request->rules));
  BrokerChange change;
  std::set<std::string> remarks;
  for (const Acl& rule : reply.rules) {
    const auto* user = txn.state().users.find(rule.principal.substr(api::principal_prefix.size()));
    if (user == nullptr) continue;
    const std::vector<Acl> copy = on_broker(**user, {rule});
    const bool asks_kafka = !copy.empty() && !request->registry_only;
    TENET_ASSIGN(const bool elsewhere, asks_kafka ? is_elsewhere(call, txn, **user) : false);
    if (elsewhere) {
      remarks.insert(remark_on_elsewhere(**user));
    } else {
      std::ranges::copy(copy, back_inserter(change.*copies));
    }
  }
  TENET_ASSIGN(reply.kafka, tell_kafka(call, txn, change, request->registry_only));
  for (const std::string& remark : remarks) reply.kafka->note += ' ' + remark;
  if (reply.rules.empty()) reply.kafka->note = "The rules were there already.";
  return call.reply(reply);
}

}  // namespace

Routes user_routes() {
  using enum Effect;
  using enum Route::Start;
  constexpr Permission administer = Permission::administer;
  constexpr Handler add_rules = change_rules<registry::add_rules, &BrokerChange::added>;
  constexpr Handler remove_rules = change_rules<registry::remove_rules, &BrokerChange::removed>;
  static constexpr Route routes[] = {
      {"GET", "/tenet/v1/users", list_users, administer, reads, on_worker},
      {"POST", "/tenet/v1/users", create_user, administer, writes, with_kafka},
      {"GET", "/tenet/v1/users/{name}", show_user, administer, reads, on_worker},
      {"DELETE", "/tenet/v1/users/{name}", remove_user, administer, writes, with_kafka},
      {"POST", "/tenet/v1/users/{name}/rotate", rotate_user, administer, writes, with_kafka},
      {"GET", "/tenet/v1/acls", list_rules, administer, reads, on_worker},
      {"POST", "/tenet/v1/acls", add_rules, administer, writes, with_kafka},
      {"POST", "/tenet/v1/acls/remove", remove_rules, administer, writes, with_kafka},
  };
  return routes;
}

}  // namespace tenet::server
