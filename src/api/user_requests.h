// The requests and replies about users and rules.
#pragma once

#include "api/access.h"

namespace tenet::api {

// Roles and what they apply to, which the registry turns into rules. A name may be `wildcard`.
struct NewUser {
  std::string name;
  AuthType auth_type = AuthType::scram_sha_512;
  bool administrator = false;
  bool consumer = false;
  bool producer = false;
  bool schema_topic_create = false;
  std::vector<std::string> topics;
  std::vector<std::string> topic_prefixes;
  std::vector<std::string> groups;
  std::vector<std::string> group_prefixes;
  std::vector<std::string> transactional_ids;
  std::vector<std::string> transactional_id_prefixes;
  bool registry_only = false;
  bool adopt = false;  // Take over the broker's user of this name.

  static Result<NewUser> from_json(const json::Value& json);
};

constexpr auto members_of(Of<NewUser>) {
  return std::tuple{Member{"name", &NewUser::name},
                    Member{"authType", &NewUser::auth_type},
                    Member{"administrator", &NewUser::administrator},
                    Member{"consumer", &NewUser::consumer},
                    Member{"producer", &NewUser::producer},
                    Member{"schemaTopicCreate", &NewUser::schema_topic_create},
                    Member{"topics", &NewUser::topics},
                    Member{"topicPrefixes", &NewUser::topic_prefixes},
                    Member{"groups", &NewUser::groups},
                    Member{"groupPrefixes", &NewUser::group_prefixes},
                    Member{"transactionalIds", &NewUser::transactional_ids},
                    Member{"transactionalIdPrefixes", &NewUser::transactional_id_prefixes},
                    Member{"registryOnly", &NewUser::registry_only},
                    Member{"adopt", &NewUser::adopt}};
}

struct AclRequest {
  std::vector<Acl> rules;
  bool registry_only = false;

  static Result<AclRequest> from_json(const json::Value& json);
};

constexpr auto members_of(Of<AclRequest>) {
  return std::tuple{Member{"rules", &AclRequest::rules},
                    Member{"registryOnly", &AclRequest::registry_only}};
}

// How much of a change reached the broker.
enum class BrokerState { none, done, manual };

constexpr auto names_of(BrokerState) {
  return std::to_array<std::string_view>({"none", "done", "manual"});
}

struct BrokerOutcome {
  BrokerState state = BrokerState::none;
  std::string note;
  std::vector<std::string> commands;  // For a shell, in order. They may hold the password.
};

constexpr auto members_of(Of<BrokerOutcome>) {
  return std::tuple{Member{"state", &BrokerOutcome::state}, Member{"note", &BrokerOutcome::note},
                    Member{"commands", &BrokerOutcome::commands}};
}

// A password, or three PEM texts. Only the reply that issues it has one.
struct Credential {
  std::string password;
  std::string certificate;
  std::string private_key;
  std::string ca_certificate;
};

struct UserReply : Credential {
  std::string name;
  AuthType auth_type = AuthType::scram_sha_512;
  bool administrator = false;
  bool on_broker = false;
  int64_t created_ms = 0;
  std::optional<int64_t> rotated_ms;
  std::vector<Acl> rules;
  std::optional<BrokerOutcome> kafka;
};

constexpr auto members_of(Of<UserReply>) {
  return std::tuple{Member{"name", &UserReply::name},
                    Member{"authType", &UserReply::auth_type},
                    Member{"administrator", &UserReply::administrator},
                    Member{"onBroker", &UserReply::on_broker},
                    Member{"created", &UserReply::created_ms},
                    Member{"rotated", &UserReply::rotated_ms},
                    Member{"rules", &UserReply::rules},
                    Member{"password", &Credential::password},
                    Member{"certificate", &Credential::certificate},
                    Member{"privateKey", &Credential::private_key},
                    Member{"caCertificate", &Credential::ca_certificate},
                    Member{"kafka", &UserReply::kafka}};
}

struct UserList {
  std::vector<UserReply> users;
  bool kafka = false;
};

constexpr auto members_of(Of<UserList>) {
  return std::tuple{Member{"users", &UserList::users}, Member{"kafka", &UserList::kafka}};
}

struct AclReply {
  std::vector<Acl> rules;
  std::optional<BrokerOutcome> kafka;
};

constexpr auto members_of(Of<AclReply>) {
  return std::tuple{Member{"rules", &AclReply::rules}, Member{"kafka", &AclReply::kafka}};
}

}  // namespace tenet::api
