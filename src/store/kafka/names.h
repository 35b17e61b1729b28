// What a registry is called in Kafka.
#pragma once

#include <string>
#include <string_view>

namespace tenet::store {

struct KafkaNames {
  static constexpr std::string_view default_topic = "_schemas";

  // On Confluent's topic the default group is Confluent's too. A group takes members of only one
  // kind, so the two cannot both elect a writer.
  explicit KafkaNames(std::string_view topic_name = default_topic, std::string_view group_name = {})
      : topic(topic_name),
        audit_topic(topic + "_audit"),
        transactional_id("tenet-" + topic),
        group(group_name) {
    if (group.empty()) group = topic == default_topic ? "schema-registry" : transactional_id;
  }

  std::string topic;
  std::string audit_topic;
  // Not a setting: nodes that disagreed on it would not fence each other.
  std::string transactional_id;
  std::string group;
};

}  // namespace tenet::store
