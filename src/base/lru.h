// A cache bounded by the estimated bytes of its values. Safe on any thread.
#pragma once

#include <list>
#include <memory>
#include <mutex>
#include <string>
#include <string_view>
#include <unordered_map>

namespace tenet {

template <class Value>
class Lru {
 public:
  using Shared = std::shared_ptr<const Value>;

  explicit Lru(size_t capacity_bytes) : capacity_bytes_(capacity_bytes) {}

  Shared find(std::string_view key) {
    const std::lock_guard lock(mutex_);
    const auto found = places_.find(key);
    if (found == places_.end()) return nullptr;
    entries_.splice(entries_.begin(), entries_, found->second);
    return found->second->value;
  }

  // A key that is present keeps its value: equal keys stand for equal values.
  void insert(std::string_view key, Shared value, size_t value_bytes) {
    constexpr size_t bookkeeping_bytes = 160;
    const size_t bytes = value_bytes + key.size() + bookkeeping_bytes;
    if (bytes > capacity_bytes_) return;
    std::list<Entry> evicted;  // Freed after the lock is released.
    const std::lock_guard lock(mutex_);
    if (places_.contains(key)) return;
    entries_.push_front({std::string(key), std::move(value), bytes});
    places_.emplace(entries_.front().key, entries_.begin());
    used_bytes_ += bytes;
    while (used_bytes_ > capacity_bytes_) {
      used_bytes_ -= entries_.back().bytes;
      places_.erase(entries_.back().key);
      evicted.splice(evicted.end(), entries_, std::prev(entries_.end()));
    }
  }

 private:
  struct Entry {
    std::string key;
    Shared value;
    size_t bytes;
  };

  std::mutex mutex_;
  std::list<Entry> entries_;  // Most recently used first.
  std::unordered_map<std::string_view, typename std::list<Entry>::iterator> places_;
  size_t capacity_bytes_;
  size_t used_bytes_ = 0;
};

}  // namespace tenet
