#pragma once

#include <string>
#include <vector>

#include "http/server.h"
#include "registry/transaction.h"

namespace tenet::server {

// What `tenet serve` can be told. cli/serve.cpp names and explains each one.
struct Settings {
  http::ServerOptions http{.host = "127.0.0.1", .port = 8081};
  std::string data_folder = "./tenet-data";
  std::vector<std::string> allowed_hosts;
  std::vector<std::string> allowed_origins;
  registry::Rules rules;
  size_t cache_bytes = 64 << 20;
};

}  // namespace tenet::server
