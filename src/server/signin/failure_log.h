// Failed sign-ins in the server's log, at a rate that cannot fill a disk.
#pragma once

#include <atomic>
#include <cstdint>

#include "server/call.h"

namespace tenet::server {

// Safe on any thread.
class FailureLog {
 public:
  void add(const Call& call, const Error& error);
  // About once a second.
  void tick();

  [[nodiscard]] uint64_t total() const { return total_; }

 private:
  std::atomic<uint64_t> total_ = 0;
  std::atomic<uint64_t> since_tick_ = 0;
};

}  // namespace tenet::server
