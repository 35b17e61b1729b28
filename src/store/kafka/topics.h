// Makes the registry's two topics, and checks that they keep what they are given.
#pragma once

#include "kafka/connection.h"
#include "store/kafka/options.h"

namespace tenet::store {

// What follows from the topics' settings.
struct TopicLimits {
  size_t record_bytes = 0;
  std::chrono::milliseconds tombstones_kept{};
  bool takes_old_times = true;
  std::vector<std::string> warnings;
};

// For a node with no checkpoint. Code::store_failed if the audit topic shows that the registry's
// topic has been lost.
Status create_topic_if_new(kafka::Connection& connection, const KafkaStoreOptions& options);

// Creates the audit topic if need be. Settings that lose data are Code::invalid_data.
Result<TopicLimits> check_topics(kafka::Connection& connection, const KafkaStoreOptions& options);

}  // namespace tenet::store
