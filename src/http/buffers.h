// Bounds the memory that slow clients can pin.
#pragma once

#include <atomic>
#include <string>

#include "base/limits.h"

namespace tenet::http {

constexpr size_t large_buffer_bytes = 64 << 10;

// Empties a buffer for reuse, giving its memory back if it had grown large.
inline void recycle(std::string& buffer) {
  if (buffer.capacity() > large_buffer_bytes) std::string().swap(buffer);
  buffer.clear();
}

// One body's share of what all connections may hold at once. A small body is free.
class HeldBytes {
 public:
  HeldBytes() = default;
  HeldBytes(const HeldBytes&) = delete;
  HeldBytes& operator=(const HeldBytes&) = delete;
  ~HeldBytes() { release(); }

  // False if that is more than there is room for.
  [[nodiscard]] bool set(size_t bytes, const Limits& limits) {
    constexpr size_t largest_bodies_at_once = 32;
    if (bytes <= large_buffer_bytes) return true;
    const size_t room =
        largest_bodies_at_once * std::max(limits.request_bytes, Limits().request_bytes);
    return (total_ += bytes - std::exchange(bytes_, bytes)) <= room;
  }
  void release() {
    if (bytes_ > 0) total_ -= std::exchange(bytes_, 0);
  }

 private:
  static inline std::atomic<size_t> total_ = 0;
  size_t bytes_ = 0;
};

}  // namespace tenet::http
