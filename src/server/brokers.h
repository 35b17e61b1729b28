// The attached Kafka cluster, as the routes of users and topics reach it.
//
// Those routes run on threads of their own, so a slow broker holds up nothing else. The ones that
// change something take turns: each has been committed, or undone, before the next one starts.
#pragma once

#include <future>

#include "registry/rules.h"
#include "server/broker_change.h"
#include "server/call.h"

namespace tenet::server {

class Brokers {
 public:
  explicit Brokers(const Settings& settings);

  [[nodiscard]] const kafka::Settings& settings() const { return settings_; }
  [[nodiscard]] const registry::Reserved& reserved() const { return reserved_; }

  // For a route whose start is `with_kafka`.
  WorkerPool& threads_for(Effect effect) { return effect == Effect::writes ? changes_ : reads_; }

  // Waits for the steps that have started. The writer must still be running.
  void stop();

  // Once in the handler of a writing route. The change is undone unless the request succeeds.
  Result<api::BrokerOutcome> change(Call& call, const BrokerChange& change);

 private:
  void settle();

  kafka::Settings settings_;
  registry::Reserved reserved_;
  // These two are for the thread of `changes_` alone.
  BrokerChange undoing_;
  std::shared_ptr<std::promise<bool>> succeeded_;

  WorkerPool reads_;
  WorkerPool changes_;
};

// A failure of Kafka's as the error of a reply.
Error as_reply(Error error);

}  // namespace tenet::server
