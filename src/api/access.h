// Users, and the rules that say what they may do. The rules are Kafka's ACLs.
#pragma once

#include "api/codec.h"

namespace tenet::api {

enum class AuthType { scram_sha_512, tls };

constexpr auto names_of(AuthType) {
  return std::to_array<std::string_view>({"scram-sha-512", "tls"});
}

// As it is stored. A reply must leave out the verifier.
struct User {
  std::string name;
  AuthType auth_type = AuthType::scram_sha_512;
  std::string verifier;     // Of the password: Argon2id, with its salt and costs.
  std::string certificate;  // The fingerprint of the one client certificate that is valid.
  bool superuser = false;   // No rule applies.
  bool on_broker = false;   // Tenet made a credential or ACLs for it on the broker.
  int64_t created_ms = 0;
  int64_t rotated_ms = 0;

  bool operator==(const User&) const = default;
};

constexpr auto members_of(Of<User>) {
  return std::tuple{
      Member{"name", &User::name},           Member{"authType", &User::auth_type},
      Member{"verifier", &User::verifier},   Member{"certificate", &User::certificate},
      Member{"superuser", &User::superuser}, Member{"onBroker", &User::on_broker},
      Member{"created", &User::created_ms},  Member{"rotated", &User::rotated_ms}};
}

// Kafka's "operation".
enum class Right {
  all,
  read,
  write,
  create,
  remove,
  alter,
  describe,
  describe_configs,
  alter_configs
};

constexpr auto names_of(Right) {
  return std::to_array<std::string_view>({"All", "Read", "Write", "Create", "Delete", "Alter",
                                          "Describe", "DescribeConfigs", "AlterConfigs"});
}

enum class ResourceType { topic, group, transactional_id, cluster };

constexpr auto names_of(ResourceType) {
  return std::to_array<std::string_view>({"topic", "group", "transactionalId", "cluster"});
}

enum class Pattern { literal, prefix };

constexpr auto names_of(Pattern) { return std::to_array<std::string_view>({"literal", "prefix"}); }

enum class Grant { allow, deny };

constexpr auto names_of(Grant) { return std::to_array<std::string_view>({"allow", "deny"}); }

constexpr std::string_view principal_prefix = "User:";
// Any user, any host, or, as a literal name, any resource.
constexpr std::string_view wildcard = "*";
// A subject is guarded as the topic with this in front of its qualified name.
constexpr std::string_view subject_topic_prefix = "__schema_";
constexpr std::string_view cluster_name = "kafka-cluster";

struct Acl {
  std::string principal;  // `User:name` or `User:*`.
  std::string host{wildcard};
  ResourceType resource_type = ResourceType::topic;
  std::string name;
  Pattern pattern = Pattern::literal;
  Right operation = Right::read;
  Grant permission = Grant::allow;

  auto operator<=>(const Acl&) const = default;
};

constexpr auto members_of(Of<Acl>) {
  return std::tuple{Member{"principal", &Acl::principal},
                    Member{"host", &Acl::host},
                    Member{"resourceType", &Acl::resource_type},
                    Member{"name", &Acl::name},
                    Member{"pattern", &Acl::pattern},
                    Member{"operation", &Acl::operation},
                    Member{"permission", &Acl::permission}};
}

}  // namespace tenet::api
