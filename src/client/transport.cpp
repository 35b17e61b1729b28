#include "client/transport.h"

#include <algorithm>
#include <random>
#include <thread>

namespace tenet::client {
namespace {

constexpr size_t max_idle_connections = 16;

int64_t random_up_to(int64_t most) {
  std::random_device source;
  return std::uniform_int_distribution<int64_t>(0, most)(source);
}

}  // namespace

std::chrono::milliseconds longest_wait(const Settings& settings, int32_t round) {
  return std::min(settings.retry_wait * (int64_t{1} << std::min(round, 31)),
                  settings.longest_retry_wait);
}

Transport::Transport(Settings settings) : settings_(std::move(settings)) {
  if (settings_.random_start) preferred_ = random_up_to(std::ssize(settings_.endpoints) - 1);
}

Attempt Transport::exchange(const Request& request) {
  using Fault = Attempt::Fault;
  const Result<std::string> target = request.target();
  if (!target) return {target};
  const int32_t retries = sends_in_background() ? 0 : settings_.retries;
  const size_t count = settings_.endpoints.size();
  std::optional<Error> reported;
  for (int32_t round = 0;; ++round) {
    bool may_pass = false;
    const size_t first = preferred_;
    for (size_t i = first; i < first + count; ++i) {
      Attempt attempt = send_once(settings_.endpoints[i % count], request, *target);
      if (attempt.fault == Fault::none) {
        preferred_ = i % count;
        return attempt;
      }
      if (attempt.fault == Fault::passing && !request.is_repeatable()) return attempt;
      may_pass |= attempt.fault != Fault::lasting;
      // What a live address said tells more than that another is dead.
      if (!reported || attempt.fault != Fault::unsent) reported = std::move(attempt.reply.error());
    }
    if (!may_pass || round == retries) return {Failure(std::move(*reported))};
    std::this_thread::sleep_for(
        std::chrono::milliseconds(random_up_to(longest_wait(settings_, round).count())));
  }
}

Attempt Transport::send_once(const Endpoint& endpoint, const Request& request,
                             const std::string& target) {
  std::unique_ptr<Connection> connection;
  if (const std::lock_guard lock(mutex_); !idle_.empty()) {
    connection = std::move(idle_.back());
    idle_.pop_back();
  }
  if (!connection) connection = std::make_unique<Connection>(settings_);
  Attempt attempt = connection->send(endpoint, request, target);
  const std::lock_guard lock(mutex_);
  if (idle_.size() < max_idle_connections) idle_.push_back(std::move(connection));
  return attempt;
}

}  // namespace tenet::client
