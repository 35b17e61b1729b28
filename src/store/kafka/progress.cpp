#include "store/kafka/progress.h"

#include "base/thread_role.h"

namespace tenet::store {
namespace {

using namespace std::chrono_literals;

constexpr auto most_lag = 3s;
constexpr auto confirmation_wait = 4s;
constexpr int64_t fresh_ms = 1500;  // Three routine probes.
constexpr size_t most_targets = 64;

}  // namespace

int64_t Standing::lag() const { return targets.empty() ? 0 : targets.back().end - read.position; }

bool Standing::is_ready() const {
  if (is_leaving || (probe_confirmed == 0 && !is_cut_off)) return false;
  return targets.empty() || Clock::now() - targets.front().since < most_lag;
}

void Standing::aim_at(Target target) {
  if (!targets.empty() && (target.end <= targets.back().end || targets.size() == most_targets)) {
    Target& last = targets.back();
    last = {std::max(last.end, target.end), std::max(last.probe, target.probe),
            std::max(last.asked_at_ms, target.asked_at_ms), last.since};
  } else {
    targets.push_back(target);
  }
}

void Progress::after_edit() {
  auto& targets = standing_.targets;
  for (; !targets.empty() && targets.front().end <= standing_.read.position; targets.pop_front()) {
    standing_.probe_confirmed = std::max(standing_.probe_confirmed, targets.front().probe);
    if (targets.front().probe != 0) standing_.current_at_ms = targets.front().asked_at_ms;
  }
  fresh_until_ms_ = standing_.is_cut_off ? INT64_MAX : standing_.current_at_ms + fresh_ms;
  if (!standing_.term.empty() && standing_.read.last_foreign > standing_.barrier) {
    standing_.saw_foreign_writer = true;
  }
  if (!waiters_.empty()) waiters_due_.notify_one();
}

bool Progress::await(const Condition& holds, Clock::duration most) const {
  std::unique_lock lock(mutex_);
  changed_.wait_for(lock, most, [&] { return standing_.is_stopping || holds(standing_); });
  return holds(standing_);
}

bool Progress::rest(Clock::duration time) const {
  return !await([](const Standing& now) { return now.is_stopping; }, time);
}

void Progress::when(Condition holds, Clock::duration most, std::function<void(bool)> then) {
  const std::lock_guard lock(mutex_);
  if (standing_.is_stopping) return;
  waiters_.push_back({std::move(holds), Clock::now() + most, std::move(then)});
  waiters_due_.notify_one();
}

void Progress::confirm(std::function<void(Currency)> then) {
  uint64_t probe = 0;
  edit([&](Standing& now) { probe = now.probes_wanted = now.probes_begun + 1; });
  const auto is_decided = [probe](const Standing& now) {
    return now.probe_confirmed >= probe || now.is_cut_off;
  };
  when(is_decided, confirmation_wait, [this, probe, then = std::move(then)](bool) {
    then(look([&](const Standing& now) {
      if (now.probe_confirmed >= probe) return Currency::current;
      return now.lag() > 0 ? Currency::behind : Currency::unknown;
    }));
  });
}

void Progress::serve_waiters() {
  set_thread_role("tenet-waits", Urgency::patient);
  std::unique_lock lock(mutex_);
  while (!standing_.is_stopping) {
    const Clock::time_point now = Clock::now();
    Clock::time_point next = now + 1h;
    std::list<Waiter> due;
    for (auto waiter = waiters_.begin(); waiter != waiters_.end();) {
      waiter->held = waiter->holds(standing_);
      next = std::min(next, waiter->deadline);
      const auto current = waiter++;
      if (current->held || current->deadline <= now) due.splice(due.end(), waiters_, current);
    }
    if (due.empty()) {
      waiters_due_.wait_until(lock, next);
      continue;
    }
    lock.unlock();
    for (; !due.empty(); due.pop_front()) due.front().then(due.front().held);
    lock.lock();
  }
}

void Progress::stop() {
  edit([](Standing& now) { now.is_stopping = now.is_leaving = true; });
  stopping_ = true;
  waiters_due_.notify_one();
  if (thread_.joinable()) thread_.join();
  // Other threads still edit. The waiters end outside the lock, since they own requests.
  std::list<Waiter> dropped;
  const std::lock_guard lock(mutex_);
  dropped.swap(waiters_);
}

}  // namespace tenet::store
