// The clocks other than the steady one.
#pragma once

#include <chrono>
#include <cstdint>
#include <ctime>

namespace tenet {

inline std::chrono::sys_time<std::chrono::milliseconds> wall_time() {
  return std::chrono::floor<std::chrono::milliseconds>(std::chrono::system_clock::now());
}

// Since 1970.
inline int64_t wall_time_ms() { return wall_time().time_since_epoch().count(); }

// How long the calling thread has had a core.
inline std::chrono::nanoseconds thread_processor_time() {
  timespec time{};
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
  return std::chrono::seconds(time.tv_sec) + std::chrono::nanoseconds(time.tv_nsec);
}

}  // namespace tenet
