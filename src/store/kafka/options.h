// What a node of a registry on Kafka can be told.
#pragma once

#include <chrono>
#include <cstdint>

#include <tenet/properties.h>

#include "store/kafka/names.h"

namespace tenet::store {

struct KafkaStoreOptions {
  Properties properties;  // librdkafka's.
  KafkaNames names;
  std::string url;          // Where the other nodes reach this one.
  std::string cluster_key;  // Seals users and secrets. It may be empty if there are none.
  bool unfenced = false;    // For brokers without transactions.
  bool never_primary = false;
  // How long a node with no checkpoint waits for Kafka.
  std::chrono::seconds start_wait{30};
  // The operator accepts the loss of unreadable records up to this offset.
  int64_t accepted_damage = -1;

  // For topics that the node creates. It takes fewer replicas if fewer brokers are up.
  size_t replicas = 3;
  size_t record_bytes = 17 << 20;
};

}  // namespace tenet::store
