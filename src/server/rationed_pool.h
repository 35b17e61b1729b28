#pragma once

#include <atomic>
#include <chrono>

#include "server/worker_pool.h"

namespace tenet::server {

// One background thread, for work that a reply can do without. Over time it gets a small share of
// one core, and whatever would take more is turned away. Safe on any thread.
class RationedPool {
 public:
  // `in_time` is false if the job has waited too long, or the ration has run out since it was
  // queued. It should then only give its reply.
  using Task = std::function<void(bool in_time)>;

  explicit RationedPool(const char* name);

  // False if the task is turned away, and so never runs.
  [[nodiscard]] bool try_run(Task task);
  void stop() { thread_.stop(); }

 private:
  using Clock = std::chrono::steady_clock;

  [[nodiscard]] bool has_ration(Clock::time_point now) const;
  void charge(std::chrono::nanoseconds work);

  std::atomic<int> waiting_ = 0;
  std::atomic<Clock::time_point> repaid_at_ = Clock::time_point();  // For all the work so far.
  WorkerPool thread_;
};

}  // namespace tenet::server
