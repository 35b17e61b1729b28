// How a command reaches Kafka. It takes librdkafka's settings and the usual ones of Java's clients.
#pragma once

#include "cli/properties.h"
#include "kafka/connection.h"

namespace tenet::cli {

class KafkaOptions {
 public:
  // `role` is "producer" or "consumer" for the older spellings (--producer.config), or empty.
  KafkaOptions(Options& options, const std::string& role);
  KafkaOptions(const KafkaOptions&) = delete;
  KafkaOptions& operator=(const KafkaOptions&) = delete;

  // What the flags gave. More flags may be declared on them.
  Properties& properties() { return properties_; }

  // `registry` gains the `sasl.` settings, for SASL_INHERIT. A setting that librdkafka does not
  // know is dropped, with a warning unless `registry` has it too: one file may serve both.
  Result<kafka::Settings> settings(Properties& registry) const;

 private:
  Properties from_files_;
  Properties properties_;
  size_t timeout_ms_ = kafka::Settings().timeout.count();
};

// What a file and the flags say, under librdkafka's names. A setting that librdkafka does not know
// is dropped, with a warning unless `expected` has it.
Result<Properties> kafka_properties(const Properties& file, const Properties& flags,
                                    const Properties& expected = {});

// The same settings under librdkafka's names. Those that only steer Java's own code are dropped.
Result<Properties> from_java_names(Properties properties);

}  // namespace tenet::cli
