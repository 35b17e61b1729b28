// An HTTP/1.1 server: one event loop per thread, each with its own connections and Handler.
#pragma once

#include <chrono>
#include <cstdint>

#include "base/limits.h"
#include "http/exchange.h"

namespace tenet::http {

class TlsSource;

struct ServerOptions {
  std::string host;
  uint16_t port = 0;
  bool beyond_loopback = false;    // Otherwise any other address is Code::forbidden.
  std::shared_ptr<TlsSource> tls;  // Null for plain HTTP.
  size_t threads = 1;
  Limits limits;
  // For a connection between requests; and for one that is sending a request or taking a reply.
  std::chrono::seconds idle_timeout{300};
  std::chrono::seconds request_timeout{60};
};

class Server {
 public:
  // Takes the port, but refuses connections until `start`.
  static Result<std::unique_ptr<Server>> bind(const ServerOptions& options);
  virtual ~Server() = default;

  // With the real address and port.
  [[nodiscard]] virtual std::string url() const = 0;
  [[nodiscard]] virtual bool is_loopback() const = 0;
  [[nodiscard]] virtual size_t open_connections() const = 0;

  virtual Status start(const std::function<std::unique_ptr<Handler>()>& make_handler) = 0;
  // Stops accepting, gives requests under way until `grace` ends, and joins the threads. An
  // Exchange may still be used afterwards, to no effect, until the Server is destroyed.
  virtual void stop(std::chrono::seconds grace) = 0;
};

}  // namespace tenet::http
