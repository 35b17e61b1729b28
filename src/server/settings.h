#pragma once

#include <string>
#include <vector>

#include <tenet/properties.h>

#include "http/server.h"
#include "registry/transaction.h"

namespace tenet::server {

struct AccessSettings;
struct ClusterSettings;

// What `tenet serve` can be told. cli/serve.cpp names and explains each one.
struct Settings {
  http::ServerOptions http{.host = "127.0.0.1", .port = 8081};
  std::string data_folder = "./tenet-data";
  std::vector<std::string> allowed_hosts;
  std::vector<std::string> allowed_origins;
  registry::Rules rules;
  size_t cache_bytes = 64 << 20;

  bool auth = false;
  std::shared_ptr<const AccessSettings> access;
  // librdkafka's settings, with `bootstrap.servers`. Empty if there is no Kafka.
  Properties kafka;
  std::shared_ptr<const ClusterSettings> cluster;  // Null unless the store is on Kafka.
};

}  // namespace tenet::server
