#include "cli/serve_kafka.h"

#include "cli/kafka_options.h"

namespace tenet::cli {

ServeKafkaOptions::ServeKafkaOptions(Options& options) {
  options.add_text("attach-kafka", "HOST:PORT,...", attached_,
                   "Keep the data here, and use this Kafka for its users and topics");
  add_properties_file(options, "kafka-config", from_files_,
                      "Kafka client settings, as a properties file");
  add_property_flag(options, "kafka-property", from_flags_,
                    "A Kafka client setting; beats the file");
}

Status ServeKafkaOptions::apply(server::Settings& settings) const {
  if (attached_.empty()) {
    if (from_files_.empty() && from_flags_.empty()) return {};
    return fail(Code::invalid_setting, "Kafka's client settings need --attach-kafka");
  }
  TENET_ASSIGN(settings.kafka, kafka_properties(from_files_, from_flags_));
  settings.kafka["bootstrap.servers"] = attached_;
  settings.kafka.try_emplace("client.id", "tenet");
  return {};
}

}  // namespace tenet::cli
