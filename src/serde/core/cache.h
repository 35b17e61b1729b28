// What a serializer or deserializer has worked out for each topic, record type and writer schema.
//
// Each thread keeps the entries it uses in a small table of its own, so a hit takes no lock and
// writes no shared memory. Behind that is one bounded cache, where concurrent misses share a load.
#pragma once

#include <array>
#include <chrono>
#include <functional>
#include <future>
#include <map>
#include <mutex>

#include <tenet/result.h>

#include "base/lru.h"
#include "base/quick_hash.h"
#include "serde/core/framing.h"
#include "serde/core/state_watch.h"

namespace tenet::serde::detail {

struct CacheKey {
  std::string_view topic;
  const void* type = nullptr;  // Whatever it points to must live as long as the entry.
  WireId writer;
};

class Cache {
 public:
  struct Loaded {
    std::shared_ptr<const void> value;
    std::optional<std::chrono::seconds> life;  // Absent if it never expires.
    SchemaUse use;
  };
  // Given the expired value, if there is one.
  using Load = std::function<Result<Loaded>(const std::shared_ptr<const void>& expired)>;

  // The provider is asked every `recheck` whether the entries' schemas may still be used.
  Cache(size_t capacity, SchemaProvider& provider, std::optional<std::chrono::seconds> recheck);

  // What these two return lives until this thread next calls `fill`, on any cache.
  // Null if the thread has no fresh entry.
  [[nodiscard, gnu::always_inline]] const void* find(std::string_view topic, const void* type,
                                                     const WireId& writer = {}) const {
    const auto fits = [&](const Entry* entry) __attribute__((always_inline)) {
      return entry != nullptr && entry->owner == serial_ && entry->type == type &&
             entry->writer == writer && quick_equal(entry->topic, topic);
    };
    // Records mostly come in runs, and then nothing waits for the hash.
    const Entry* entry = latest;
    if (!fits(entry)) [[unlikely]] {
      entry = recent[slot_of({topic, type, writer})];
      if (!fits(entry)) return nullptr;
      latest = entry;
    }
    return entry->expired() ? nullptr : entry->loaded.value.get();
  }
  // A failure is not kept. An expired value serves other threads while one thread loads, and for
  // another life if the provider cannot be reached. One whose schema is withdrawn serves nobody.
  Result<const void*> fill(const CacheKey& key, const Load& load);

 private:
  struct Entry {
    uint64_t owner;
    const void* type;
    WireId writer;
    std::string topic;
    Deadline deadline;
    Loaded loaded;

    [[nodiscard, gnu::always_inline]] bool expired() const {
      const int64_t at = deadline.at.load(std::memory_order_relaxed);
      return at != Deadline::never && now().count() >= at;
    }
  };
  using Shared = std::shared_ptr<const Entry>;
  struct Place {
    mutable Shared entry;  // Guarded by `mutex_`.
  };

  static constexpr unsigned slot_bits = 9;
  static constexpr size_t slot_count = 1U << slot_bits;

  [[nodiscard]] size_t slot_of(const CacheKey& key) const {
    const uint64_t seed = serial_ + reinterpret_cast<uintptr_t>(key.type) + key.writer.low;
    return quick_hash(key.topic, seed) >> (64 - slot_bits);
  }
  static std::chrono::seconds now();
  const void* keep_on_thread(const CacheKey& key, Shared entry) const;
  Result<Shared> load_entry(const CacheKey& key, const Shared& expired, const Load& load);

  static inline constinit thread_local std::array<const Entry*, slot_count> recent{};
  static inline constinit thread_local const Entry* latest = nullptr;  // One of `recent`.

  const uint64_t serial_;  // Never reused, unlike an address.
  std::mutex mutex_;
  Lru<Place> places_;
  std::map<std::string, std::shared_future<Result<Shared>>, std::less<>> loading_;
  StateWatch watch_;
};

}  // namespace tenet::serde::detail
