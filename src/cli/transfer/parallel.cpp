#include "cli/transfer/parallel.h"

#include <atomic>
#include <mutex>
#include <thread>
#include <vector>

#include "cli/progress.h"
#include "cli/transfer/session.h"

namespace tenet::cli {

Status in_parallel(std::string label, size_t count, const std::function<Status(size_t)>& work) {
  // Enough to hide a network's delay, and few enough for a registry that is in production.
  constexpr size_t threads = 4;
  std::atomic<size_t> next = 0;
  std::mutex mutex;
  Progress progress(std::move(label), count);
  Status outcome;
  const auto take_turns = [&] {
    for (size_t i = next++; i < count; i = next++) {
      Status done = require_uninterrupted().and_then([&] { return work(i); });
      const std::lock_guard lock(mutex);
      progress.advance();
      if (outcome) outcome = std::move(done);
      if (!outcome) return;
    }
  };
  {
    std::vector<std::jthread> others(std::min(threads, count));
    for (std::jthread& thread : others) thread = std::jthread(take_turns);
  }
  return outcome;
}

}  // namespace tenet::cli
