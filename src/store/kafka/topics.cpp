#include "store/kafka/topics.h"

#include <spdlog/spdlog.h>

#include "base/text.h"
#include "kafka/admin.h"
#include "kafka/admin_request.h"
#include "kafka/describe.h"

namespace tenet::store {
namespace {

using namespace std::chrono_literals;

Status create(kafka::Connection& connection, const KafkaStoreOptions& options,
              const std::string& name, Properties config) {
  TENET_ASSIGN(const int32_t brokers, connection.count_brokers());
  const int32_t replicas = std::min(brokers, static_cast<int32_t>(options.replicas));
  config["max.message.bytes"] = std::to_string(options.record_bytes);
  config["min.insync.replicas"] = replicas > 2 ? "2" : "1";
  config["unclean.leader.election.enable"] = "false";
  TENET_ASSIGN(const bool created,
               create_topic(connection, {name, 1, replicas, std::move(config)}));
  if (created) spdlog::info("Created the topic {} with {} replica(s)", name, replicas);
  // Its leader is chosen a moment later.
  TENET_TRY(eventually(connection, [&] { return end_offset(connection, name).has_value(); }));
  return {};
}

Result<bool> has_records(kafka::Connection& connection, const std::string& name) {
  TENET_ASSIGN(const std::optional<kafka::Topic> topic, connection.topic(name));
  if (!topic) return false;
  return end_offset(connection, name).map([](int64_t end) { return end > 0; });
}

class Described {
 public:
  static Result<Described> ask(kafka::Connection& connection, const std::string& name) {
    TENET_ASSIGN(const std::optional<kafka::Topic> topic, connection.topic(name));
    if (!topic) return fail(Code::io_failed, "There is no topic '{}'", name);
    TENET_ASSIGN(Properties config, topic_config(connection, name));
    return Described(*topic, std::move(config));
  }

  [[nodiscard]] std::string_view text(std::string_view name) const {
    const auto found = config_.find(name);
    return found != config_.end() ? found->second : std::string_view();
  }
  [[nodiscard]] int64_t number(std::string_view name, int64_t otherwise) const {
    return parse_integer<int64_t>(text(name)).value_or(otherwise);
  }
  [[nodiscard]] int32_t replicas() const { return topic_.replicas; }

  // One partition is what gives the records one order.
  [[nodiscard]] Status require_one_partition() const {
    if (topic_.partitions == 1) return {};
    return fail(Code::invalid_data, "The topic '{}' has {} partitions, and must have one",
                topic_.name, topic_.partitions);
  }
  [[nodiscard]] Failure refuse(std::string_view name, std::string_view wanted) const {
    return fail(Code::invalid_data,
                "The topic '{}' has {}={}, which can lose schemas. Set it to {}", topic_.name, name,
                text(name), wanted);
  }

 private:
  Described(kafka::Topic topic, Properties config)
      : topic_(std::move(topic)), config_(std::move(config)) {}

  kafka::Topic topic_;
  Properties config_;
};

std::vector<std::string> warnings_about(const Described& topic, const Described& audit,
                                        const KafkaStoreOptions& options,
                                        const TopicLimits& limits) {
  std::vector<std::string> warnings;
  if (std::cmp_less(topic.replicas(), options.replicas)) {
    warnings.push_back(fmt::format("has only {} replica(s)", topic.replicas()));
  }
  if (topic.replicas() > 2 && topic.number("min.insync.replicas", 2) < 2) {
    warnings.emplace_back("has min.insync.replicas=1, so a write may rest on one broker. Set 2");
  }
  if (limits.tombstones_kept < 1h) {
    warnings.emplace_back("has a short delete.retention.ms, so a slow node may miss a deletion");
  }
  if (limits.record_bytes < options.record_bytes) {
    warnings.push_back(
        fmt::format("takes no schema over {} bytes (max.message.bytes)", limits.record_bytes));
  }
  for (const char* limit : {"retention.ms", "retention.bytes"}) {
    if (audit.number(limit, -1) < 0) continue;
    warnings.push_back(
        fmt::format("has an audit topic with {}={}, so a new node will lack older entries. Set -1",
                    limit, audit.text(limit)));
  }
  return warnings;
}

}  // namespace

Status create_topic_if_new(kafka::Connection& connection, const KafkaStoreOptions& options) {
  const KafkaNames& names = options.names;
  // In this order, since another node may begin to write to both meanwhile.
  TENET_ASSIGN(const bool has_history, has_records(connection, names.audit_topic));
  TENET_ASSIGN(const bool has_data, has_records(connection, names.topic));
  if (has_data) return {};
  if (has_history) {
    return fail(Code::store_failed,
                "it is missing or empty, but '{0}' is not, so it has been lost. To begin anew and "
                "issue the same IDs again, delete '{0}' too",
                names.audit_topic);
  }
  TENET_ASSIGN(const std::optional<kafka::Topic> topic, connection.topic(names.topic));
  return topic ? Status()
               : create(connection, options, names.topic, {{"cleanup.policy", "compact"}});
}

Result<TopicLimits> check_topics(kafka::Connection& connection, const KafkaStoreOptions& options) {
  const KafkaNames& names = options.names;
  TENET_ASSIGN(const Described topic, Described::ask(connection, names.topic));
  TENET_TRY(topic.require_one_partition());
  if (topic.text("cleanup.policy") != "compact") return topic.refuse("cleanup.policy", "compact");
  if (topic.replicas() > 1 && topic.text("unclean.leader.election.enable") == "true") {
    return topic.refuse("unclean.leader.election.enable", "false");
  }

  TENET_ASSIGN(const std::optional<kafka::Topic> found, connection.topic(names.audit_topic));
  if (!found) {
    TENET_TRY(
        create(connection, options, names.audit_topic,
               {{"cleanup.policy", "delete"}, {"retention.ms", "-1"}, {"retention.bytes", "-1"}}));
  }
  TENET_ASSIGN(const Described audit, Described::ask(connection, names.audit_topic));
  TENET_TRY(audit.require_one_partition());

  // The defaults are Kafka's, and the bounds librdkafka's.
  const int64_t bytes = std::min(topic.number("max.message.bytes", 1 << 20),
                                 audit.number("max.message.bytes", 1 << 20));
  const int64_t oldest_ms =
      std::min(topic.number("message.timestamp.before.max.ms", INT64_MAX),
               topic.number("message.timestamp.difference.max.ms", INT64_MAX));
  TopicLimits limits{
      .record_bytes = static_cast<size_t>(std::clamp<int64_t>(bytes, 2000, 1'000'000'000)),
      .tombstones_kept = std::chrono::milliseconds(topic.number("delete.retention.ms", 86'400'000)),
      .takes_old_times = oldest_ms == INT64_MAX};
  limits.warnings = warnings_about(topic, audit, options, limits);
  return limits;
}

}  // namespace tenet::store
