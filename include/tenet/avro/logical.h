// C++ types for Avro's logical types.
#pragma once

#include <array>
#include <chrono>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <type_traits>

#include <tenet/avro/types.h>
#include <tenet/result.h>

namespace tenet::avro {

using Date = std::chrono::sys_days;
using TimeMillis = std::chrono::milliseconds;  // Since midnight.
using TimeMicros = std::chrono::microseconds;
using TimestampMillis = std::chrono::sys_time<std::chrono::milliseconds>;
using TimestampMicros = std::chrono::sys_time<std::chrono::microseconds>;
using TimestampNanos = std::chrono::sys_time<std::chrono::nanoseconds>;
using LocalTimestampMillis = std::chrono::local_time<std::chrono::milliseconds>;
using LocalTimestampMicros = std::chrono::local_time<std::chrono::microseconds>;
using LocalTimestampNanos = std::chrono::local_time<std::chrono::nanoseconds>;

struct Duration {
  uint32_t months = 0;
  uint32_t days = 0;
  uint32_t milliseconds = 0;

  bool operator==(const Duration&) const = default;
};

// "-12.30" for a big-endian two's complement number of hundredths. At most 10,000 digits.
Result<std::string> decimal_text(std::span<const uint8_t> unscaled, int32_t scale);

// The reverse, in `size` bytes or, if that is 0, the fewest. Never rounds: that is an error.
Result<Bytes> decimal_bytes(std::string_view text, int32_t precision, int32_t scale,
                            size_t size = 0);

// A decimal in a generated struct. `size` is that of its fixed, or 0 for bytes.
template <int32_t precision, int32_t scale, size_t size = 0>
struct Decimal {
  std::conditional_t<size == 0, Bytes, std::array<uint8_t, size>> unscaled{0};

  static Result<Decimal> parse(std::string_view text) {
    return decimal_bytes(text, precision, scale, size).map([](const Bytes& bytes) {
      Decimal decimal;
      if constexpr (size == 0) decimal.unscaled.resize(bytes.size());
      for (size_t i = 0; i < bytes.size(); ++i) decimal.unscaled[i] = bytes[i];
      return decimal;
    });
  }
  [[nodiscard]] Result<std::string> text() const { return decimal_text(unscaled, scale); }

  bool operator==(const Decimal&) const = default;
};

namespace detail {

// The logical type that a chrono type stands for.
template <class T>
inline constexpr Logical time_kind = Logical::none;
template <>
inline constexpr Logical time_kind<Date> = Logical::date;
template <>
inline constexpr Logical time_kind<TimeMillis> = Logical::time_millis;
template <>
inline constexpr Logical time_kind<TimeMicros> = Logical::time_micros;
template <>
inline constexpr Logical time_kind<TimestampMillis> = Logical::timestamp_millis;
template <>
inline constexpr Logical time_kind<TimestampMicros> = Logical::timestamp_micros;
template <>
inline constexpr Logical time_kind<TimestampNanos> = Logical::timestamp_nanos;
template <>
inline constexpr Logical time_kind<LocalTimestampMillis> = Logical::local_timestamp_millis;
template <>
inline constexpr Logical time_kind<LocalTimestampMicros> = Logical::local_timestamp_micros;
template <>
inline constexpr Logical time_kind<LocalTimestampNanos> = Logical::local_timestamp_nanos;

template <class T>
concept Time = time_kind<T> != Logical::none;

template <Time T>
inline constexpr bool is_int_time =
    time_kind<T> == Logical::date || time_kind<T> == Logical::time_millis;

template <Time T>
constexpr int64_t ticks_of(T time) {
  return (time - T()).count();
}

template <Time T>
constexpr T time_of(int64_t ticks) {
  return T(decltype(T() - T())(ticks));
}

}  // namespace detail
}  // namespace tenet::avro
