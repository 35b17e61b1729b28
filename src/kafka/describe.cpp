#include "kafka/describe.h"

#include <span>

#include "kafka/admin_request.h"

namespace tenet::kafka {
namespace {

// The protocol asks for an edge as for a time. Unlike the call for watermarks, this one keeps to
// its time limit when a broker hangs.
Result<int64_t> edge(Connection& connection, const std::string& topic, int64_t which) {
  const Partitions list = list_of(topic, 0, which);
  rd_kafka_resp_err_t error =
      rd_kafka_offsets_for_times(connection.native(), list.get(), connection.timeout_ms());
  if (!error) error = list->elems->err;
  if (!error && list->elems->offset < 0) error = RD_KAFKA_RESP_ERR__NO_OFFSET;
  if (!error) return list->elems->offset;
  return failure(error, fmt::format("Cannot find the offsets of topic '{}'", excerpt(topic)));
}

}  // namespace

std::string cluster_id(Connection& connection) {
  char* given = rd_kafka_clusterid(connection.native(), connection.timeout_ms());
  if (given == nullptr) return {};
  std::string id = given;
  rd_kafka_mem_free(connection.native(), given);
  return id;
}

Result<Properties> topic_config(Connection& connection, const std::string& topic) {
  const Owned<rd_kafka_ConfigResource_t, rd_kafka_ConfigResource_destroy> request(
      rd_kafka_ConfigResource_new(RD_KAFKA_RESOURCE_TOPIC, topic.c_str()));
  const auto send = [&](const rd_kafka_AdminOptions_t* options, rd_kafka_queue_t* replies) {
    rd_kafka_ConfigResource_t* list = request.get();
    rd_kafka_DescribeConfigs(connection.native(), &list, 1, options, replies);
  };
  const std::string what = fmt::format("Cannot read the settings of topic '{}'", excerpt(topic));
  TENET_ASSIGN(const Event reply, ask_admin(connection, what, send));
  size_t count = 0;
  const rd_kafka_ConfigResource_t** results =
      rd_kafka_DescribeConfigs_result_resources(reply.get(), &count);
  if (count != 1) return failure(RD_KAFKA_RESP_ERR__BAD_MSG, what);
  if (const rd_kafka_resp_err_t error = rd_kafka_ConfigResource_error(*results)) {
    return failure(error, what, rd_kafka_ConfigResource_error_string(*results));
  }
  Properties config;
  const rd_kafka_ConfigEntry_t** entries = rd_kafka_ConfigResource_configs(*results, &count);
  for (const rd_kafka_ConfigEntry_t* entry : std::span(entries, count)) {
    const char* value = rd_kafka_ConfigEntry_value(entry);
    if (value != nullptr) config[rd_kafka_ConfigEntry_name(entry)] = value;
  }
  return config;
}

Result<int64_t> start_offset(Connection& connection, const std::string& topic) {
  return edge(connection, topic, RD_KAFKA_OFFSET_BEGINNING);
}

Result<int64_t> end_offset(Connection& connection, const std::string& topic) {
  return edge(connection, topic, RD_KAFKA_OFFSET_END);
}

}  // namespace tenet::kafka
