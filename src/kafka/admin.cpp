#include "kafka/admin.h"

#include <algorithm>
#include <array>

#include "kafka/admin_request.h"

namespace tenet::kafka {
namespace {

// One request about one topic.
struct Change {
  const std::string& topic;
  std::string_view verb;
  rd_kafka_resp_err_t nothing_to_do;
  bool exists_afterwards;
  // The two kinds of result are both the event itself.
  const rd_kafka_topic_result_t** (*results)(const rd_kafka_event_t*, size_t*);
  SendRequest send;
};

Result<bool> carry_out(Connection& connection, const Change& change) {
  const std::string what = fmt::format("Cannot {} topic '{}'", change.verb, excerpt(change.topic));
  TENET_ASSIGN(const Event reply, ask_admin(connection, what, change.send));
  size_t count = 0;
  const rd_kafka_topic_result_t** results = change.results(reply.get(), &count);
  if (count != 1) return failure(RD_KAFKA_RESP_ERR__BAD_MSG, what);
  const rd_kafka_resp_err_t error = rd_kafka_topic_result_error(*results);
  if (error == change.nothing_to_do) return false;
  if (error) return failure(error, what, rd_kafka_topic_result_error_string(*results));

  // The change is made whether or not it comes to show.
  std::ignore = eventually(connection, [&]() -> Result<bool> {
    TENET_ASSIGN(const std::vector<Topic> topics, connection.topics());
    return std::ranges::binary_search(topics, change.topic, {}, &Topic::name) ==
           change.exists_afterwards;
  });
  return true;
}

}  // namespace

Result<bool> create_topic(Connection& connection, const NewTopic& topic) {
  std::array<char, 256> reason{};
  const Owned<rd_kafka_NewTopic_t, rd_kafka_NewTopic_destroy> request(rd_kafka_NewTopic_new(
      topic.name.c_str(), topic.partitions, topic.replicas, reason.data(), reason.size()));
  if (!request) return fail(Code::invalid_setting, "{}", reason.data());
  for (const auto& [name, value] : topic.config) {
    rd_kafka_NewTopic_set_config(request.get(), name.c_str(), value.c_str());
  }
  const auto send = [&](const rd_kafka_AdminOptions_t* options, rd_kafka_queue_t* replies) {
    rd_kafka_NewTopic_t* list = request.get();
    rd_kafka_CreateTopics(connection.native(), &list, 1, options, replies);
  };
  return carry_out(connection, {topic.name, "create", RD_KAFKA_RESP_ERR_TOPIC_ALREADY_EXISTS, true,
                                rd_kafka_CreateTopics_result_topics, send});
}

Result<bool> delete_topic(Connection& connection, const std::string& name) {
  const Owned<rd_kafka_DeleteTopic_t, rd_kafka_DeleteTopic_destroy> request(
      rd_kafka_DeleteTopic_new(name.c_str()));
  const auto send = [&](const rd_kafka_AdminOptions_t* options, rd_kafka_queue_t* replies) {
    rd_kafka_DeleteTopic_t* list = request.get();
    rd_kafka_DeleteTopics(connection.native(), &list, 1, options, replies);
  };
  return carry_out(connection, {name, "delete", RD_KAFKA_RESP_ERR_UNKNOWN_TOPIC_OR_PART, false,
                                rd_kafka_DeleteTopics_result_topics, send});
}

Status await_topic(Connection& connection, const std::string& name) {
  TENET_ASSIGN(
      const bool exists, eventually(connection, [&] {
        return connection.topic(name).map([](const auto& topic) { return topic.has_value(); });
      }));
  if (exists) return {};
  return fail(Code::io_failed, "There is no topic '{}', and the broker did not create it",
              excerpt(name));
}

}  // namespace tenet::kafka
