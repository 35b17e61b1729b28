// Hashing and comparing short names in a few instructions, for look-ups that run once per record.
// Input can be chosen to collide, so a table that uses this must bound its probing.
#pragma once

#include <cstdint>
#include <cstring>
#include <string_view>

namespace tenet {

template <class Word>
Word word_at(const char* bytes) {
  Word word;
  std::memcpy(&word, bytes, sizeof(word));
  return word;
}

// The last eight bytes, or all of a shorter text.
[[gnu::always_inline]] inline uint64_t last_word(std::string_view text) {
  const char* bytes = text.data();
  const size_t size = text.size();
  if (size >= 8) return word_at<uint64_t>(bytes + size - 8);
  if (size >= 4) {
    return word_at<uint32_t>(bytes) | uint64_t{word_at<uint32_t>(bytes + size - 4)} << 32U;
  }
  if (size == 0) return 0;
  const auto byte = [&](size_t at) { return uint64_t{static_cast<uint8_t>(bytes[at])}; };
  return byte(0) | byte(size / 2) << 8U | byte(size - 1) << 16U;
}

// The high bits are the well-mixed ones.
[[gnu::always_inline]] inline uint64_t quick_hash(std::string_view text, uint64_t seed = 0) {
  constexpr uint64_t odd = 0x9E3779B97F4A7C15U;
  uint64_t hash = seed + text.size();
  for (size_t at = 0; at + 8 < text.size(); at += 8) {
    hash = (hash ^ word_at<uint64_t>(text.data() + at)) * odd;
    hash ^= hash >> 32U;
  }
  return (hash ^ last_word(text)) * odd;
}

[[gnu::always_inline]] inline bool quick_equal(std::string_view a, std::string_view b) {
  if (a.size() != b.size()) return false;
  for (size_t at = 0; at + 8 < a.size(); at += 8) {
    if (word_at<uint64_t>(a.data() + at) != word_at<uint64_t>(b.data() + at)) return false;
  }
  return last_word(a) == last_word(b);
}

}  // namespace tenet
