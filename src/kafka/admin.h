// Changing a cluster. Each call waits for its outcome.
#pragma once

#include "kafka/connection.h"

namespace tenet::kafka {

struct NewTopic {
  std::string name;
  int32_t partitions = -1;  // -1 leaves it to the broker.
  int32_t replicas = -1;
  Properties config;
};

// Both return false if there was nothing to do, and otherwise wait briefly until the change shows
// in `Connection::topics`.
Result<bool> create_topic(Connection& connection, const NewTopic& topic);
Result<bool> delete_topic(Connection& connection, const std::string& name);

// Waits until the topic exists, asking the broker to create it if the connection is a producer's.
Status await_topic(Connection& connection, const std::string& name);

}  // namespace tenet::kafka
