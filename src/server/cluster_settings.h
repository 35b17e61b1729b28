#pragma once

#include <chrono>
#include <functional>

#include <tenet/result.h>

#include "store/kafka/options.h"

namespace tenet::server {

// What a node on Kafka can be told. cli/serve_kafka.cpp names and explains each one.
struct ClusterSettings : store::KafkaStoreOptions {
  // How long a write waits for a primary.
  std::chrono::seconds election_wait{15};
  // Ends the process, on any thread.
  std::function<void(const Error&)> give_up;
  std::function<bool()> is_interrupted;
};

}  // namespace tenet::server
