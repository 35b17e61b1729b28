#include "server/worker_pool.h"

namespace tenet::server {

WorkerPool::WorkerPool(const char* name, Urgency urgency, size_t threads, size_t most_queued,
                       std::function<void()> after_each)
    : most_queued_(most_queued), after_each_(std::move(after_each)) {
  while (threads_.size() < threads) {
    threads_.emplace_back([this, name, urgency] {
      set_thread_role(name, urgency);
      work();
    });
  }
}

void WorkerPool::run(std::function<void()> job) {
  {
    const std::lock_guard lock(mutex_);
    jobs_.push_back(std::move(job));
  }
  queued_.notify_one();
}

bool WorkerPool::is_full() const {
  const std::lock_guard lock(mutex_);
  return jobs_.size() >= most_queued_;
}

void WorkerPool::stop() {
  {
    const std::lock_guard lock(mutex_);
    stopping_ = true;
  }
  queued_.notify_all();
  for (std::thread& thread : threads_) thread.join();
  threads_.clear();
}

void WorkerPool::work() {
  while (true) {
    std::unique_lock lock(mutex_);
    queued_.wait(lock, [this] { return stopping_ || !jobs_.empty(); });
    if (stopping_) return;
    const std::function<void()> job = std::move(jobs_.front());
    jobs_.pop_front();
    lock.unlock();
    job();
    if (after_each_) after_each_();
  }
}

}  // namespace tenet::server
