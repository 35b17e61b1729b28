// The only code that reads varints and checks bounds. A failure is sticky: every later read gives
// zero, so callers look once, at the end.
#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <string_view>

#include <tenet/avro/types.h>

#ifdef __OPTIMIZE__
#define TENET_AVRO_INLINE __attribute__((always_inline))
#else
#define TENET_AVRO_INLINE
#endif

namespace tenet::avro::detail {

static_assert(std::endian::native == std::endian::little && sizeof(size_t) == 8);

struct Move;

enum class Flaw : uint8_t {
  none,
  truncated,
  long_varint,
  int_range,
  bad_boolean,
  bad_length,
  bad_count,
  bad_branch,
  bad_symbol,
  too_deep,
  too_many_values,
  too_large,
  unresolved,  // See `Input::move`.
  no_value,
  bad_utf8,
};

// Values that take no bytes (null, an empty record) would let a few bytes demand any amount of
// memory, so the number of values is limited too.
constexpr int64_t free_values = 1 << 20;
constexpr int64_t values_per_byte = 16;

template <class T>
TENET_AVRO_INLINE inline T load(const char* from) {
  T value;
  std::memcpy(&value, from, sizeof(value));
  return value;
}

template <class T>
TENET_AVRO_INLINE inline void store(char* to, T value) {
  std::memcpy(to, &value, sizeof(value));
}

constexpr uint64_t high_bits = 0x8080808080808080;
constexpr size_t short_bytes = 32;

// Copies at most `short_bytes` without a call, and returns all the bytes ORed into one word.
TENET_AVRO_INLINE inline uint64_t copy_short(char* to, const char* from, size_t size) {
  const auto copy = [&]<class Word>(Word word, size_t at) TENET_AVRO_INLINE {
    word = load<Word>(from + at);
    store(to + at, word);
    return word;
  };
  constexpr uint64_t eight = 0;
  if (size > 16)
    return copy(eight, 0) | copy(eight, 8) | copy(eight, size - 16) | copy(eight, size - 8);
  if (size >= 8) return copy(eight, 0) | copy(eight, size - 8);
  if (size >= 4) return copy(uint32_t{}, 0) | copy(uint32_t{}, size - 4);
  if (size == 0) return 0;
  return copy(uint8_t{}, 0) | copy(uint8_t{}, size / 2) | copy(uint8_t{}, size - 1);
}

// What stays in memory while one value is read.
struct Input {
  explicit Input(std::string_view bytes)
      : begin(bytes.data()),
        end(bytes.data() + bytes.size()),
        values_left(free_values + values_per_byte * static_cast<int64_t>(bytes.size())) {}

  const char* begin;
  const char* end;
  int64_t values_left;
  size_t empty_items_left = free_values;  // Not raised by the size, which compression inflates.
  int depth_left = max_value_depth;
  Flaw flaw = Flaw::none;
  // Set with the first flaw. The path to it is worked out afterwards, from the offset.
  ptrdiff_t flaw_offset;
  int64_t flaw_number;
  const Move* move;

  struct Varint {
    uint64_t bits;
    const char* next;
  };
  Varint any_varint(const char* at);
  // Returns `end`.
  [[gnu::cold]] const char* fail(Flaw why, const char* at, int64_t number = 0);
};

// Two words, so that it lives in registers. A function that is not inlined takes them one by one,
// and returns the new `at`: GCC would copy the pair through the stack, and stall on every field.
struct Reader {
  const char* at;
  Input* input;

  [[nodiscard]] TENET_AVRO_INLINE bool failed() const { return input->flaw != Flaw::none; }
  [[nodiscard]] TENET_AVRO_INLINE size_t left() const {
    return static_cast<size_t>(input->end - at);
  }

  // Blames the value that starts here, or the one just read.
  TENET_AVRO_INLINE void fail_next(Flaw why) { at = input->fail(why, at); }
  TENET_AVRO_INLINE void fail_last(Flaw why, int64_t number) {
    at = input->fail(why, at == input->begin ? at : at - 1, number);
  }

  TENET_AVRO_INLINE static int64_t unzigzag(uint64_t bits) {
    return static_cast<int64_t>((bits >> 1) ^ (0 - (bits & 1)));
  }

  // For lengths, counts and indexes, which nearly always take one byte.
  TENET_AVRO_INLINE uint64_t small_varint() {
    if (at != input->end && static_cast<uint8_t>(*at) < 0x80) [[likely]] {
      return static_cast<uint8_t>(*at++);
    }
    const Input::Varint varint = input->any_varint(at);
    at = varint.next;
    return varint.bits;
  }

  TENET_AVRO_INLINE int64_t read_long() {
    if (left() >= 8) [[likely]] {
      auto word = load<uint64_t>(at);
      if ((word & 0x80) == 0) {
        ++at;
        return unzigzag(word & 0x7F);
      }
      if (const uint64_t stops = ~word & high_bits; stops != 0) [[likely]] {
        at += std::countr_zero(stops) / 8 + 1;
        word &= (stops - 1) ^ stops;
        word = (word & 0x007F007F007F007F) | (word & 0x7F007F007F007F00) >> 1;
        word = (word & 0x00003FFF00003FFF) | (word & 0x3FFF00003FFF0000) >> 2;
        return unzigzag((word & 0x0FFFFFFF) | (word >> 32) << 28);
      }
    }
    return unzigzag(small_varint());
  }

  TENET_AVRO_INLINE int32_t read_int() {
    const int64_t number = read_long();
    if (number != static_cast<int32_t>(number)) [[unlikely]]
      fail_last(Flaw::int_range, number);
    return static_cast<int32_t>(number);
  }

  // Below `count`, or else 0 and a failure.
  TENET_AVRO_INLINE size_t read_index(size_t count, Flaw why) {
    const uint64_t bits = small_varint();
    const uint64_t index = std::rotr(bits, 1);  // A negative number becomes a huge one.
    if (index < count) [[likely]]
      return index;
    fail_last(why, unzigzag(bits));
    return 0;
  }

  template <class T>
  TENET_AVRO_INLINE T read_raw() {
    if (left() < sizeof(T)) [[unlikely]] {
      fail_next(Flaw::truncated);
      return T();
    }
    at += sizeof(T);
    return load<T>(at - sizeof(T));
  }

  TENET_AVRO_INLINE bool read_bool() {
    const auto byte = read_raw<uint8_t>();
    if (byte > 1) [[unlikely]]
      fail_last(Flaw::bad_boolean, byte);
    return byte != 0;
  }

  TENET_AVRO_INLINE std::string_view read_fixed(size_t size) {
    if (left() < size) [[unlikely]] {
      fail_next(Flaw::truncated);
      size = 0;
    }
    at += size;
    return {at - size, size};
  }

  TENET_AVRO_INLINE std::string_view read_sized() {
    const uint64_t bits = small_varint();
    size_t size = std::rotr(bits, 1);
    if (left() < size) [[unlikely]] {
      fail_last(Flaw::bad_length, unzigzag(bits));
      size = 0;
    }
    at += size;
    return {at - size, size};
  }

  // The items in the next block of an array or map; 0 after the last block.
  TENET_AVRO_INLINE size_t read_count(bool items_take_bytes) {
    const uint64_t bits = small_varint();
    if (bits == 0) return 0;
    const size_t count = (bits >> 1) + (bits & 1);
    if ((bits & 1) != 0) [[unlikely]]
      small_varint();  // A negative count precedes a size.
    if (count <= (items_take_bytes ? left() : input->empty_items_left)) [[likely]] {
      if (!items_take_bytes) input->empty_items_left -= count;
      return spend(count) ? count : 0;
    }
    fail_last(items_take_bytes ? Flaw::bad_count : Flaw::too_many_values, unzigzag(bits));
    return 0;
  }

  TENET_AVRO_INLINE bool spend(size_t values) {
    input->values_left -= static_cast<int64_t>(values);
    if (input->values_left >= 0) [[likely]]
      return true;
    fail_last(Flaw::too_many_values, 0);
    return false;
  }

  // Around each record, array and map. False after any failure, which ends recursion.
  TENET_AVRO_INLINE bool enter() {
    if (--input->depth_left >= 0) [[likely]]
      return true;
    fail_next(Flaw::too_deep);
    return false;
  }
  TENET_AVRO_INLINE void leave() const { ++input->depth_left; }
};

}  // namespace tenet::avro::detail
