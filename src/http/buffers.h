// Bounds the memory that slow clients can pin.
#pragma once

#include <algorithm>
#include <atomic>
#include <string>
#include <utility>

#include "base/limits.h"

namespace tenet::http {

// What a buffer may keep between requests, when it is not counted.
constexpr size_t kept_buffer_bytes = 8 << 10;

// Empties a buffer for reuse, giving its memory back if it had grown large.
inline void recycle(std::string& buffer) {
  if (buffer.capacity() > kept_buffer_bytes) std::string().swap(buffer);
  buffer.clear();
}

// One request's or reply's share of what all connections may hold at once. A small one is free.
class HeldBytes {
 public:
  HeldBytes() = default;
  HeldBytes(const HeldBytes&) = delete;
  HeldBytes& operator=(const HeldBytes&) = delete;
  ~HeldBytes() { release(); }

  // False if there is no room. It then holds nothing, so that no other is refused for its sake.
  [[nodiscard]] bool set(size_t bytes, const Limits& limits) {
    constexpr size_t free_bytes = 32 << 10;
    if (bytes <= std::max(bytes_, free_bytes)) return true;
    const size_t total = total_ += bytes - std::exchange(bytes_, bytes);
    if (total <= room(limits)) return true;
    release();
    return false;
  }
  void release() {
    if (bytes_ > 0) total_ -= std::exchange(bytes_, 0);
  }

  [[nodiscard]] static bool is_scarce(const Limits& limits) { return total_ > room(limits) / 2; }
  [[nodiscard]] bool is_in_the_way(const Limits& limits) const {
    return bytes_ > 0 && is_scarce(limits);
  }

 private:
  static size_t room(const Limits& limits) {
    constexpr size_t largest_bodies_at_once = 32;
    return largest_bodies_at_once * std::max(limits.request_bytes, Limits().request_bytes);
  }

  static inline std::atomic<size_t> total_ = 0;
  size_t bytes_ = 0;
};

}  // namespace tenet::http
