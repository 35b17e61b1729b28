// Gets a request answered by one of several addresses. Safe on any thread.
#pragma once

#include <atomic>
#include <mutex>
#include <vector>

#include "client/connection.h"

namespace tenet::client {

class Transport {
 public:
  explicit Transport(Settings settings);

  // The body of a successful reply. Each round tries every address once, starting with the last
  // that answered, so a dead one costs no waiting; the waits come between rounds.
  Result<std::string> send(const Request& request) { return exchange(request).reply; }
  // The same, with what the reply's headers said.
  Attempt exchange(const Request& request);

 private:
  Attempt send_once(const Endpoint& endpoint, const Request& request, const std::string& target);

  const Settings settings_;
  std::atomic<size_t> preferred_ = 0;
  std::mutex mutex_;
  std::vector<std::unique_ptr<Connection>> idle_;
};

// The most that the wait after round `round`, counted from 0, can be.
std::chrono::milliseconds longest_wait(const Settings& settings, int32_t round);

}  // namespace tenet::client
