// Asks now and then, on a thread of its own, whether the schemas in use may still be used.
#pragma once

#include <atomic>
#include <chrono>
#include <condition_variable>
#include <map>
#include <thread>
#include <variant>

#include <tenet/serde/provider.h>

namespace tenet::serde::detail {

// How to ask for a schema that records are being written or read with.
struct SchemaUse {
  std::variant<int32_t, Guid> id;
  std::string subject;

  auto operator<=>(const SchemaUse&) const = default;
};

// Until when something cached may be used, in seconds of the cache's clock.
struct Deadline {
  static constexpr int64_t never = INT64_MAX;
  static constexpr int64_t withdrawn = INT64_MIN;

  std::atomic<int64_t> at = never;
};

class StateWatch {
 public:
  // With no period it does nothing. `provider` must outlive it.
  StateWatch(SchemaProvider& provider, std::optional<std::chrono::seconds> period)
      : provider_(provider), period_(period) {}

  // Withdraws `deadline` once the provider says that the schema is disabled or gone. Safe on any
  // thread; the first call starts the watch's own.
  void add(const SchemaUse& use, std::weak_ptr<Deadline> deadline);

 private:
  using Deadlines = std::vector<std::weak_ptr<Deadline>>;

  void run(const std::stop_token& stop);
  void forget_unused();
  [[nodiscard]] bool is_withdrawn(const SchemaUse& use) const;

  SchemaProvider& provider_;
  const std::optional<std::chrono::seconds> period_;
  std::mutex mutex_;
  std::map<SchemaUse, Deadlines> uses_;
  size_t added_ = 0;  // Since the last `forget_unused`.
  std::jthread thread_;
};

}  // namespace tenet::serde::detail
