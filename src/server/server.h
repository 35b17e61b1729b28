// A running registry: the store, the threads and the HTTP server, put together.
#pragma once

#include <memory>

#include "server/settings.h"

namespace tenet::store {
class Log;
}

namespace tenet::server {

class Cluster;
struct Node;

class Server {
 public:
  // Returns once it is answering requests.
  static Result<std::unique_ptr<Server>> start(const Settings& settings);
  // Lets requests under way finish, then closes the store.
  ~Server();

  [[nodiscard]] std::string url() const { return http_->url(); }

 private:
  Server();

  std::unique_ptr<http::Server> http_;
  std::unique_ptr<store::Log> log_;
  std::shared_ptr<Cluster> cluster_;  // The node's writer uses it to the last.
  std::unique_ptr<Node> node_;
};

}  // namespace tenet::server
