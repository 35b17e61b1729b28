// Memory that is asked for ahead of its use arrives in parallel, instead of one line at a time.
#pragma once

#include <cstddef>

namespace tenet {

inline void prefetch(const void* start, size_t bytes) {
  constexpr size_t line_bytes = 64;
  const char* first = static_cast<const char*>(start);
#pragma GCC unroll 4
  for (size_t at = 0; at < bytes; at += line_bytes) __builtin_prefetch(first + at);
  __builtin_prefetch(first + bytes - 1);
}

}  // namespace tenet
