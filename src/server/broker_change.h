// What a change of users or rules means for Kafka, which has no transaction across such changes.
#pragma once

#include "api/user_requests.h"
#include "kafka/connection.h"

namespace tenet::server {

struct BrokerChange {
  enum class Claim {
    none,      // The user is Tenet's already.
    if_free,   // Kafka must not know the user.
    takeover,  // It may.
  };

  std::string user;  // As Kafka names them.
  Claim claim = Claim::none;
  // In the order in which they are done, so that a password never works with the wrong rules.
  bool deletes_password = false;
  std::vector<api::Acl> removed;
  std::vector<api::Acl> added;
  std::string password;

  [[nodiscard]] bool is_empty() const {
    return !deletes_password && removed.empty() && added.empty() && password.empty();
  }
};

// A broker names a client certificate by its subject.
std::string broker_name_of(const api::User& user);

// The copies that Kafka has of these rules: only of those for users whom Tenet put there, and none
// on the cluster, where the same words would grant control of the brokers.
std::vector<api::Acl> on_broker(const api::User& user, const std::vector<api::Acl>& rules);

// Does what the linked librdkafka can, and returns commands for the rest. Even after a failure,
// `undoing` takes back what may have been done, though no password that was replaced or deleted.
Result<api::BrokerOutcome> carry_out(const kafka::Settings& settings, const BrokerChange& change,
                                     BrokerChange& undoing);

// Leaves all of it to the caller.
api::BrokerOutcome by_hand(const kafka::Settings& settings, const BrokerChange& change,
                           std::string_view why);

}  // namespace tenet::server
