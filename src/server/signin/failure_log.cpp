#include "server/signin/failure_log.h"

#include <spdlog/spdlog.h>

#include "server/signin/recogniser.h"

namespace tenet::server {
namespace {

constexpr uint64_t most_lines_a_tick = 50;

}  // namespace

void FailureLog::add(const Call& call, const Error& error) {
  ++total_;
  if (++since_tick_ > most_lines_a_tick) return;
  const std::string name = claimed_name(call.request(), *call.node().writer.published().current());
  spdlog::warn("Sign-in failed from {}{}: {}", call.caller.address,
               name.empty() ? "" : " as " + api::to_json(name), error.message);
}

void FailureLog::tick() {
  if (const uint64_t count = since_tick_.exchange(0); count > most_lines_a_tick) {
    spdlog::warn("{} more sign-ins failed in the last second", count - most_lines_a_tick);
  }
}

}  // namespace tenet::server
