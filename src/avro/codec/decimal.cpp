// Decimals between text and two's complement bytes.
#include <algorithm>
#include <utility>

#include <tenet/avro/logical.h>

#include "base/failure.h"

namespace tenet::avro {
namespace {

// Conversion takes quadratic time.
constexpr size_t max_digits = 10'000;
constexpr size_t max_bytes = max_digits * 10 / 24;

Failure too_long() {
  return fail(Code::invalid_data, "A decimal may have at most {} digits", max_digits);
}

// These work on numbers whose lowest digit comes first.
void negate(Bytes& number) {
  unsigned carry = 1;
  for (uint8_t& byte : number) {
    carry += static_cast<uint8_t>(~byte);
    byte = static_cast<uint8_t>(carry);
    carry >>= 8;
  }
}

template <unsigned from_base, unsigned to_base>
void shift_in(Bytes& number, unsigned digit) {
  for (uint8_t& place : number) {
    digit += place * from_base;
    place = static_cast<uint8_t>(digit % to_base);
    digit /= to_base;
  }
  for (; digit != 0; digit /= to_base) number.push_back(static_cast<uint8_t>(digit % to_base));
}

// The digits of the unscaled number, without leading zeros.
Result<std::string> unscaled_digits(std::string_view text, std::string_view original,
                                    size_t scale) {
  const std::string_view whole = text.substr(0, text.find('.'));
  std::string_view fraction = text.substr(std::min(whole.size() + 1, text.size()));
  std::string digits = std::string(whole).append(fraction);
  if (digits.empty() || digits.find_first_not_of("0123456789") != std::string::npos) {
    return fail(Code::invalid_data, "'{}' is not a decimal number", excerpt(original));
  }
  fraction = fraction.substr(0, fraction.find_last_not_of('0') + 1);
  if (fraction.size() > scale) {
    return fail(Code::invalid_data, "'{}' has more than {} digits after the point",
                excerpt(original), scale);
  }
  digits.resize(whole.size() + scale, '0');
  return digits.erase(0, digits.find_first_not_of('0'));
}

}  // namespace

Result<std::string> decimal_text(std::span<const uint8_t> unscaled, int32_t scale) {
  const auto places = static_cast<size_t>(scale);
  if (unscaled.size() > max_bytes || places > max_digits) return too_long();
  Bytes magnitude(unscaled.rbegin(), unscaled.rend());
  const bool is_negative = !unscaled.empty() && unscaled[0] >= 0x80;
  if (is_negative) negate(magnitude);
  Bytes digits;
  for (size_t i = magnitude.size(); i-- > 0;) shift_in<256, 10>(digits, magnitude[i]);
  digits.resize(std::max(digits.size(), places + 1));
  std::string text = is_negative ? "-" : "";
  for (size_t i = digits.size(); i-- > 0;) {
    if (i + 1 == places) text += '.';
    text += static_cast<char>('0' + digits[i]);
  }
  return text;
}

Result<Bytes> decimal_bytes(std::string_view text, int32_t precision, int32_t scale, size_t size) {
  if (static_cast<size_t>(scale) > max_digits || size > max_bytes) return too_long();
  const bool has_minus = text.starts_with('-');
  TENET_ASSIGN(
      const std::string digits,
      unscaled_digits(text.substr(has_minus || text.starts_with('+') ? 1 : 0), text, scale));
  if (digits.size() > max_digits) return too_long();
  Bytes bytes;
  for (const char digit : digits) shift_in<10, 256>(bytes, digit - '0');
  bytes.push_back(0);
  if (has_minus) negate(bytes);
  const uint8_t sign = bytes.back();
  while (bytes.size() > 1 && bytes.back() == sign && (bytes[bytes.size() - 2] ^ sign) < 0x80)
    bytes.pop_back();
  if (std::cmp_greater(digits.size(), precision) || (size != 0 && bytes.size() > size)) {
    return fail(Code::invalid_data, "'{}' does not fit decimal({}, {})", excerpt(text), precision,
                scale);
  }
  bytes.resize(std::max(size, bytes.size()), sign);
  std::ranges::reverse(bytes);
  return bytes;
}

}  // namespace tenet::avro
