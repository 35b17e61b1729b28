#pragma once

#include <condition_variable>
#include <deque>
#include <functional>
#include <mutex>
#include <thread>
#include <vector>

#include "base/thread_role.h"

namespace tenet::server {

// Threads for work that must stay off the I/O threads. Safe on any thread.
class WorkerPool {
 public:
  static constexpr size_t usual_queue = 16'384;

  // `after_each` runs after each job, on its thread, even if the pool is stopping by then.
  WorkerPool(const char* name, Urgency urgency, size_t threads, size_t most_queued = usual_queue,
             std::function<void()> after_each = {});
  ~WorkerPool() { stop(); }

  void run(std::function<void()> job);
  // So much is queued that new requests should be turned away.
  [[nodiscard]] bool is_full() const;
  // Waits for the jobs that have started. The others, and any added later, never run.
  void stop();

 private:
  void work();

  const size_t most_queued_;
  const std::function<void()> after_each_;
  mutable std::mutex mutex_;
  std::condition_variable queued_;
  std::deque<std::function<void()>> jobs_;
  bool stopping_ = false;
  std::vector<std::thread> threads_;
};

}  // namespace tenet::server
