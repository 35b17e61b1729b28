#include <algorithm>
#include <array>

#include "cli/confirmation.h"
#include "cli/kafka_options.h"
#include "cli/table.h"
#include "kafka/admin.h"
#include "kafka/describe.h"
#include "store/kafka/names.h"

namespace tenet::cli {
namespace {

Result<kafka::Connection> connect(const KafkaOptions& options) {
  Properties no_registry;
  TENET_ASSIGN(const kafka::Settings settings, options.settings(no_registry));
  return kafka::Connection::open(RD_KAFKA_PRODUCER, settings);
}

std::vector<std::string> topic_columns() { return {"name", "partitions", "replicas"}; }

Status print_topics(kafka::Connection& connection, Table& table,
                    const std::function<bool(const std::string&)>& is_wanted) {
  TENET_ASSIGN(const std::vector<kafka::Topic> topics, connection.topics());
  for (const kafka::Topic& topic : topics) {
    if (is_wanted(topic.name)) table.add({topic.name, topic.partitions, topic.replicas});
  }
  return table.print();
}

Exit create_topic(Arguments arguments) {
  kafka::NewTopic topic;
  size_t partitions = 0;
  size_t replicas = 0;
  bool may_exist = false;
  Options options("topic create", "Create a Kafka topic");
  options.add_text("name", "NAME", topic.name, "The new topic").positional().required();
  options.add_number("partitions", partitions, 100'000, "By default the broker chooses");
  options.add_number("replication-factor", replicas, 10'000, "By default the broker chooses");
  add_property_flag(options, "config", topic.config,
                    "A setting of the topic, such as cleanup.policy=compact");
  options.add_switch("if-not-exists", may_exist, "Succeed if the topic is already there");
  Table table(options, topic_columns());
  const KafkaOptions kafka_options(options, "");
  options.add_example("tenet topic create parcels --partitions 3");
  if (const std::optional<Exit> exit = options.parse(arguments)) return *exit;

  if (partitions != 0) topic.partitions = static_cast<int32_t>(partitions);
  if (replicas != 0) topic.replicas = static_cast<int32_t>(replicas);
  return conclude(connect(kafka_options).and_then([&](kafka::Connection connection) -> Status {
    TENET_ASSIGN(const bool created, kafka::create_topic(connection, topic));
    if (!created && !may_exist)
      return fail(Code::io_failed, "Topic '{}' already exists", topic.name);
    return print_topics(connection, table,
                        [&](const std::string& name) { return name == topic.name; });
  }));
}

Exit list_topics(Arguments arguments) {
  bool all = false;
  Options options("topic list", "List the topics of a Kafka cluster");
  options.add_switch("all", all, "Include internal topics, whose names start with __");
  Table table(options, topic_columns());
  const KafkaOptions kafka_options(options, "");
  if (const std::optional<Exit> exit = options.parse(arguments)) return *exit;

  return conclude(connect(kafka_options).and_then([&](kafka::Connection connection) {
    return print_topics(connection, table,
                        [&](const std::string& name) { return all || !name.starts_with("__"); });
  }));
}

// The usual names, or a compacted topic of one partition with an audit topic beside it.
bool holds_registry(kafka::Connection& connection, const std::vector<kafka::Topic>& topics,
                    const std::string& name) {
  for (const kafka::Topic& topic : topics) {
    const store::KafkaNames names(topic.name);
    if (name != names.topic && name != names.audit_topic) continue;
    if (names.topic == store::KafkaNames::default_topic) return true;
    if (topic.partitions != 1 ||
        std::ranges::count(topics, names.audit_topic, &kafka::Topic::name) == 0)
      continue;
    // Whoever may delete a topic need not be allowed to read its settings.
    Result<Properties> config = kafka::topic_config(connection, names.topic);
    if (!config || (*config)["cleanup.policy"] == "compact") return true;
  }
  return false;
}

Exit delete_topics(Arguments arguments) {
  std::vector<std::string> names;
  bool may_be_absent = false;
  Options options("topic delete", "Delete Kafka topics with their records. Their subjects stay");
  options.add_repeated("name", "NAME", names, "Exact names, not patterns").positional().required();
  options.add_switch("if-exists", may_be_absent, "Succeed if a topic is not there");
  const Confirmation confirmation(options);
  Table table(options, {"deleted"});
  const KafkaOptions kafka_options(options, "");
  if (const std::optional<Exit> exit = options.parse(arguments)) return *exit;

  const Status outcome =
      connect(kafka_options).and_then([&](kafka::Connection connection) -> Status {
        TENET_ASSIGN(const std::vector<kafka::Topic> topics, connection.topics());
        for (const std::string& name : names) {
          if (!holds_registry(connection, topics, name)) continue;
          TENET_TRY(confirmation.ask(fmt::format(
              "The topic '{}' seems to be a schema registry's own. Delete it for good?", name)));
        }
        for (const std::string& name : names) {
          TENET_ASSIGN(const bool deleted, kafka::delete_topic(connection, name));
          if (deleted) table.add({name});
          if (!deleted && !may_be_absent)
            return fail(Code::io_failed, "There is no topic '{}'", name);
        }
        return {};
      });
  // What went before a failure is gone too.
  const Status printed = outcome || !table.empty() ? table.print() : Status();
  return conclude(outcome ? printed : outcome);
}

}  // namespace

Exit topic(Arguments arguments) {
  constexpr std::array commands = {
      Command{"create", "Create a topic", create_topic},
      Command{"list", "List topics", list_topics},
      Command{"delete", "Delete topics", delete_topics},
  };
  return dispatch("tenet topic", "Create, list and delete Kafka topics", commands, arguments);
}

}  // namespace tenet::cli
