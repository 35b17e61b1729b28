#include "store/kafka/clients.h"

#include <spdlog/spdlog.h>

namespace tenet::store {
namespace {

kafka::Settings settings_of(const KafkaStoreOptions& options, Properties defaults,
                            Properties fixed) {
  defaults.insert({{"socket.nagle.disable", "true"},
                   {"socket.keepalive.enable", "true"},
                   {"reconnect.backoff.max.ms", "1000"}});
  // A topic that the broker made by itself would hide a loss, and delete its records in time.
  fixed["allow.auto.create.topics"] = "false";
  Properties given = options.properties;
  given.erase("transactional.id");
  given.erase("group.instance.id");
  fixed.merge(given);
  fixed.merge(defaults);
  // Every client repeats each trouble of a broker, and the node reports those that matter.
  const auto level = fixed.contains("debug") ? spdlog::level::info : spdlog::level::debug;
  return {.properties = std::move(fixed),
          .warn = [level](std::string_view line) { spdlog::log(level, "Kafka: {}", line); }};
}

}  // namespace

kafka::Settings reader_settings(const KafkaStoreOptions& options, Isolation isolation) {
  Properties defaults = {{"fetch.error.backoff.ms", "50"},
                         {"max.partition.fetch.bytes", std::to_string(8 << 20)},
                         {"queued.max.messages.kbytes", std::to_string(256 << 10)},
                         {"queued.min.messages", "1000000"}};
  // librdkafka's own ceiling is 100 MB.
  if (options.record_bytes > 50'000'000) defaults["receive.message.max.bytes"] = "1000000000";
  const bool committed = isolation == Isolation::committed;
  return settings_of(options, std::move(defaults),
                     {{"group.id", options.names.group},
                      {"enable.auto.commit", "false"},
                      {"auto.offset.reset", "error"},
                      {"check.crcs", "true"},
                      {"isolation.level", committed ? "read_committed" : "read_uncommitted"}});
}

kafka::Settings probe_settings(const KafkaStoreOptions& options) {
  kafka::Settings settings = settings_of(options, {}, {{"isolation.level", "read_committed"}});
  settings.properties.erase("group.id");
  settings.timeout = std::chrono::seconds(3);
  return settings;
}

// Members hear of a vacancy only in reply to a heartbeat.
kafka::Settings elector_settings(const KafkaStoreOptions& options) {
  kafka::Settings settings = settings_of(options,
                                         {{"session.timeout.ms", "6000"},
                                          {"heartbeat.interval.ms", "100"},
                                          {"max.poll.interval.ms", "90000"}},
                                         {{"group.id", options.names.group},
                                          {"partition.assignment.strategy", "cooperative-sticky"},
                                          {"enable.auto.commit", "false"},
                                          {"auto.offset.reset", "latest"}});
  settings.timeout = std::chrono::seconds(3);
  return settings;
}

kafka::Settings writer_settings(const KafkaStoreOptions& options, size_t record_bytes) {
  const std::string timeout_ms = std::to_string(kafka::milliseconds(transaction_timeout).count());
  Properties fixed = {{"acks", "all"},
                      {"enable.idempotence", "true"},
                      {"message.timeout.ms", timeout_ms},
                      {"message.max.bytes", std::to_string(record_bytes)},
                      {"queue.buffering.max.messages", "10000000"}};
  if (!options.unfenced) {
    fixed["transactional.id"] = options.names.transactional_id;
    fixed["transaction.timeout.ms"] = timeout_ms;
  }
  return settings_of(options, {{"linger.ms", "0"}, {"retry.backoff.ms", "20"}}, std::move(fixed));
}

Arrival arrival_of(const kafka::Record& record) {
  return {record.offset(), std::max<int64_t>(record.timestamp().ms, 0), record.key().value_or(""),
          record.value(), record.header(mark_header).value_or("")};
}

}  // namespace tenet::store
