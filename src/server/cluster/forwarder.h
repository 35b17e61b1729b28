// Sends requests to other nodes, any number at once, from one thread. Safe on any thread.
#pragma once

#include <functional>
#include <memory>
#include <mutex>
#include <thread>
#include <vector>

#include "http/exchange.h"

namespace tenet::server {

// A node sets these on its reply to a forwarded request: how far it has read the topic, and that
// it did nothing, not being the primary.
constexpr std::string_view offset_header = "X-Tenet-Offset";
constexpr std::string_view declined_header = "X-Tenet-Declined";

struct Forwarded {
  enum class Fate {
    answered,
    untouched,  // It did not arrive, or was declined.
    unknown,    // It may have been carried out.
  };

  Fate fate = Fate::answered;
  std::string cause;
  int status = 0;
  std::string headers;  // Those that a client should get, as whole lines.
  std::string body;
  int64_t offset = 0;
};

// How a request may travel.
struct Carriage {
  // Otherwise it gets a new connection. A kept one may lead to a primary that has just died, which
  // would leave the request in doubt.
  bool is_repeatable = false;
  bool has_cookie = false;
};

struct Dispatch {
  std::string url;
  std::string authorities;       // PEM. Empty for the system's.
  const http::Request* request;  // Must last until `then` is called or destroyed.
  std::string ticket;
  Carriage carriage;
  // Asked now and then. Soon after it has returned true, the request is given up.
  std::function<bool()> is_obsolete;
  std::function<void(Forwarded)> then;  // Must be quick.
};

class Forwarder {
 public:
  Forwarder();
  ~Forwarder();

  void send(Dispatch dispatch);
  // Requests under way, and later ones, are dropped with no call back.
  void stop();

 private:
  void run(const std::stop_token& stop);

  std::shared_ptr<void> transfers_;
  std::mutex mutex_;
  std::vector<Dispatch> queue_;
  std::jthread thread_;
};

}  // namespace tenet::server
