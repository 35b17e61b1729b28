// The settings of `tenet serve` that concern Kafka.
#pragma once

#include "cli/options.h"
#include "server/cluster_settings.h"
#include "server/settings.h"

namespace tenet::cli {

// It must outlive the server.
class ServeKafkaOptions {
 public:
  explicit ServeKafkaOptions(Options& options);
  ServeKafkaOptions(const ServeKafkaOptions&) = delete;
  ServeKafkaOptions& operator=(const ServeKafkaOptions&) = delete;

  // After parsing, and after the settings of sign-in. Contradictions are Code::invalid_setting.
  Status apply(server::Settings& settings);

  // Empty if none was given.
  [[nodiscard]] const std::string& advertised_url() const { return cluster_.url; }
  // Once the server has stopped: whether the store had it stop.
  [[nodiscard]] const Status& outcome() const { return outcome_; }

 private:
  void declare_cluster(Options& options);
  Status apply_cluster(server::Settings& settings);

  std::string store_;
  std::string attached_;
  Properties from_files_;
  Properties from_flags_;
  std::string topic_{store::KafkaNames::default_topic};
  std::string group_;
  std::string key_file_;
  server::ClusterSettings cluster_;
  Status outcome_;
};

}  // namespace tenet::cli
