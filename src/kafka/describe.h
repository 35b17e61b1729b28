// Questions about a cluster and its topics. Each call waits for its answer.
#pragma once

#include "kafka/connection.h"

namespace tenet::kafka {

// Empty if the cluster has none.
std::string cluster_id(Connection& connection);

// Every setting of the topic, those that it inherits too.
Result<Properties> topic_config(Connection& connection, const std::string& topic);

// Of partition 0, from its leader. The end is the offset after the last record that the
// connection's `isolation.level` lets it see.
Result<int64_t> start_offset(Connection& connection, const std::string& topic);
Result<int64_t> end_offset(Connection& connection, const std::string& topic);

}  // namespace tenet::kafka
