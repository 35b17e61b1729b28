// The settings of `tenet serve` that concern Kafka.
#pragma once

#include "cli/options.h"
#include "server/settings.h"

namespace tenet::cli {

class ServeKafkaOptions {
 public:
  explicit ServeKafkaOptions(Options& options);
  ServeKafkaOptions(const ServeKafkaOptions&) = delete;
  ServeKafkaOptions& operator=(const ServeKafkaOptions&) = delete;

  // After parsing. Settings that contradict each other are Code::invalid_setting.
  Status apply(server::Settings& settings) const;

 private:
  std::string attached_;
  Properties from_files_;
  Properties from_flags_;
};

}  // namespace tenet::cli
