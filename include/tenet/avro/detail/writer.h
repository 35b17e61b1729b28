// The only code that writes varints. Bytes gather on the stack and reach the string in large
// pieces, since a std::string cannot grow without being filled. A failure is sticky.
#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <string>
#include <string_view>

#include <tenet/avro/detail/reader.h>

namespace tenet::avro::detail {

// What stays in memory while one value is appended to a string.
struct Output {
  static constexpr size_t room = 64;  // What may be written after one check.

  explicit Output(std::string& target) : out(target), start(target.size()) {}

  std::string& out;
  size_t start;
  size_t max_bytes = SIZE_MAX;
  int depth_left = max_value_depth;
  Flaw flaw = Flaw::none;
  // Set with the first flaw.
  size_t flaw_offset;
  int64_t flaw_number;
  std::array<char, 4096> buffer;

  // Each takes the end of what is in the buffer, and returns its new end.
  char* flush(const char* at);
  char* append(char* at, std::string_view bytes);
  char* append_text(char* at, std::string_view text);
  [[gnu::cold]] void fail(Flaw why, const char* at, int64_t number = 0);
  [[gnu::cold]] void check_text(const char* at, std::string_view text);

  [[nodiscard]] size_t size(const char* at) const {
    return out.size() - start + static_cast<size_t>(at - buffer.data());
  }
};

// Two words, so that it lives in registers: a function that is not inlined takes and returns it.
struct Writer {
  char* at;
  Output* output;

  TENET_AVRO_INLINE static Writer to(Output& output) { return {output.buffer.data(), &output}; }
  TENET_AVRO_INLINE void finish() const {
    output->out.append(output->buffer.data(), static_cast<size_t>(at - output->buffer.data()));
  }

  TENET_AVRO_INLINE void fail(Flaw why, int64_t number = 0) const { output->fail(why, at, number); }

  TENET_AVRO_INLINE void make_room() {
    if (at > output->buffer.data() + output->buffer.size() - Output::room) [[unlikely]] {
      at = output->flush(at);
    }
  }

  template <class T>
  TENET_AVRO_INLINE void write_raw(T value) {
    make_room();
    store(at, value);
    at += sizeof(T);
  }

  // For lengths, counts and indexes, which nearly always take one byte.
  TENET_AVRO_INLINE void write_count(size_t count) {
    make_room();
    for (count *= 2; count >= 0x80; count >>= 7) [[unlikely]]
      *at++ = static_cast<char>(count | 0x80);
    *at++ = static_cast<char>(count);
  }

  TENET_AVRO_INLINE void write_long(int64_t number) {
    make_room();
    const uint64_t bits =
        (static_cast<uint64_t>(number) << 1) ^ static_cast<uint64_t>(number >> 63);
    if (bits < 0x80) {
      *at++ = static_cast<char>(bits);
      return;
    }
    uint64_t word = (bits & 0x0FFFFFFF) | (bits & 0x00FFFFFFF0000000) << 4;
    word = (word & 0x00003FFF00003FFF) | (word & 0x0FFFC0000FFFC000) << 2;
    word = (word & 0x007F007F007F007F) | (word & 0x3F803F803F803F80) << 1;
    if (const uint64_t rest = bits >> 56; rest != 0) [[unlikely]] {
      store(at, word | high_bits);
      store(at + 8, static_cast<uint16_t>(rest | 0x100));
      at += 9 + (rest >> 7);
      return;
    }
    const int last = (63 ^ __builtin_clzll(word)) / 8;
    store(at, word | high_bits >> (64 - 8 * last));
    at += last + 1;
  }

  TENET_AVRO_INLINE void write_fixed(std::string_view bytes) {
    if (bytes.size() > short_bytes) {
      at = output->append(at, bytes);
      return;
    }
    make_room();
    copy_short(at, bytes.data(), bytes.size());
    at += bytes.size();
  }

  TENET_AVRO_INLINE void write_sized(std::string_view bytes) {
    write_count(bytes.size());
    write_fixed(bytes);
  }

  // As `write_sized`, for what must be UTF-8.
  TENET_AVRO_INLINE void write_text(std::string_view text) {
    if (text.size() > short_bytes) {
      at = output->append_text(at, text);
      return;
    }
    make_room();
    *at = static_cast<char>(2 * text.size());
    if ((copy_short(at + 1, text.data(), text.size()) & high_bits) != 0) [[unlikely]] {
      output->check_text(at, text);
    }
    at += 1 + text.size();
  }

  // Around each record, array and map. False after any failure, which ends recursion.
  [[nodiscard]] TENET_AVRO_INLINE bool enter() const {
    if (--output->depth_left >= 0) [[likely]]
      return true;
    fail(Flaw::too_deep);
    return false;
  }
  TENET_AVRO_INLINE void leave() const { ++output->depth_left; }
};

}  // namespace tenet::avro::detail
