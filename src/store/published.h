// Hands each committed State to the threads that read.
#pragma once

#include <atomic>
#include <memory>
#include <mutex>

#include "registry/state.h"

namespace tenet::store {

using Snapshot = std::shared_ptr<const registry::State>;

class Published {
 public:
  explicit Published(registry::State first) { publish(std::move(first)); }

  void publish(registry::State state) {
    Snapshot snapshot = std::make_shared<const registry::State>(std::move(state));
    const std::lock_guard lock(mutex_);
    current_.swap(snapshot);
    generation_.fetch_add(1, std::memory_order_release);
  }

  [[nodiscard]] Snapshot current() const {
    const std::lock_guard lock(mutex_);
    return current_;
  }

  // One thread's view. While nothing is written, reading through it touches no shared lock or
  // count.
  class Reader {
   public:
    explicit Reader(const Published& source) : source_(source) {}

    // Shows every write that was acknowledged before the call.
    const Snapshot& current() {
      const uint64_t generation = source_.generation_.load(std::memory_order_acquire);
      if (generation != std::exchange(seen_, generation)) snapshot_ = source_.current();
      return snapshot_;
    }

   private:
    const Published& source_;
    uint64_t seen_ = 0;
    Snapshot snapshot_;
  };

 private:
  mutable std::mutex mutex_;
  Snapshot current_;
  std::atomic<uint64_t> generation_ = 0;
};

}  // namespace tenet::store
