#include "server/rationed_pool.h"

#include <ctime>

#include <unistd.h>

#include "base/clock.h"

namespace tenet::server {
namespace {

using namespace std::chrono_literals;

// Each millisecond of work is repaid by this many of the clock: 3% of a core.
constexpr int repayment = 32;
// Lets a quiet registry spend half a second of work at once.
constexpr auto most_debt = 500ms * repayment;
constexpr int most_waiting = 16;
constexpr auto longest_wait = 1s;

}  // namespace

RationedPool::RationedPool(const char* name) : thread_(name, Urgency::background, 1) {
  // Below the checkers too, since registrations wait for those. It is only a hint.
  thread_.run([] { std::ignore = nice(5); });
}

bool RationedPool::try_run(Task task) {
  const Clock::time_point queued = Clock::now();
  if (!has_ration(queued) || waiting_ >= most_waiting) return false;
  ++waiting_;
  thread_.run([this, queued, task = std::move(task)] {
    const Clock::time_point now = Clock::now();
    const std::chrono::nanoseconds before = thread_processor_time();
    task(has_ration(now) && now - queued < longest_wait);
    // On a busy machine a task spends most of its time waiting for a core, so the ration shrinks.
    charge(std::max(thread_processor_time() - before, (Clock::now() - now) / 8));
    --waiting_;
  });
  return true;
}

bool RationedPool::has_ration(Clock::time_point now) const {
  return repaid_at_.load() < now + most_debt;
}

// Only the pool's thread calls this.
void RationedPool::charge(std::chrono::nanoseconds work) {
  repaid_at_ = std::max(repaid_at_.load(), Clock::now()) + work * repayment;
}

}  // namespace tenet::server
