#include "jsonschema/decimal.h"

#include <algorithm>
#include <cstdint>
#include <cstdlib>
#include <limits>

#include <boost/multiprecision/cpp_int.hpp>

#include "base/text.h"

namespace tenet::jsonschema {
namespace {

// digits * 10^exponent
struct Decimal {
  bool negative = false;
  std::string digits;  // No leading zero, so empty for zero.
  int64_t exponent = 0;

  [[nodiscard]] int sign() const { return digits.empty() ? 0 : negative ? -1 : 1; }
  // Where the decimal point falls, counted from the first digit.
  [[nodiscard]] int64_t point() const { return exponent + std::ssize(digits); }
};

bool is_plain_integer(std::string_view text) {
  return std::ranges::none_of(text, [](char c) { return c == '.' || c == 'e' || c == 'E'; });
}

int64_t read_exponent(std::string_view text) {
  constexpr int64_t cap = int64_t{1} << 58;
  int64_t value = 0;
  for (const char c : text) {
    if (c >= '0') value = std::min(cap, value * 10 + (c - '0'));
  }
  return text.starts_with('-') ? -value : value;
}

Decimal as_written(std::string_view text) {
  Decimal number{.negative = text.starts_with('-')};
  bool in_fraction = false;
  for (size_t i = number.negative ? 1 : 0; i < text.size(); ++i) {
    const char c = text[i];
    if (c == 'e' || c == 'E') {
      number.exponent += read_exponent(text.substr(i + 1));
      break;
    }
    if (in_fraction) --number.exponent;
    if (c == '.') {
      in_fraction = true;
    } else if (c != '0' || !number.digits.empty()) {
      number.digits += c;
    }
  }
  return number;
}

// One form for each value: no trailing zero.
Decimal reduced(std::string_view text) {
  Decimal number = as_written(text);
  if (number.digits.empty()) return {};
  for (; number.digits.back() == '0'; ++number.exponent) number.digits.pop_back();
  return number;
}

template <class Integer>
bool divides(const Integer& divisor, std::string_view digits, int64_t zeros) {
  Integer rest = 0;
  for (const char digit : digits) rest = (rest * 10 + (digit - '0')) % divisor;
  for (; zeros > 0 && rest != 0; --zeros) rest = rest * 10 % divisor;
  return rest == 0;
}

}  // namespace

Numeric::Numeric(std::string_view spelling) : text(spelling) {
  if (std::from_chars(text.data(), text.data() + text.size(), nearest).ec == std::errc()) return;
  const Decimal number = reduced(text);
  if (number.point() > 0) nearest = number.sign() * std::numeric_limits<double>::infinity();
}

int compare(const Numeric& a, const Numeric& b) {
  if (a.nearest != b.nearest) return a.nearest < b.nearest ? -1 : 1;
  if (a.text == b.text) return 0;
  const Decimal x = reduced(a.text);
  const Decimal y = reduced(b.text);
  if (x.sign() != y.sign()) return x.sign() - y.sign();
  if (x.point() != y.point()) return x.point() < y.point() ? -x.sign() : x.sign();
  return std::clamp(x.digits.compare(y.digits), -1, 1) * x.sign();
}

bool is_whole(std::string_view number) {
  return is_plain_integer(number) || reduced(number).exponent >= 0;
}

bool is_multiple(std::string_view number, std::string_view divisor) {
  const Decimal x = reduced(number);
  const Decimal y = reduced(divisor);
  if (x.sign() == 0) return true;
  if (y.sign() == 0 || x.exponent < y.exponent) return false;
  // Zeros supply only the factors 2 and 5, and the divisor has fewer than four of each per digit.
  const int64_t zeros = std::min<int64_t>(x.exponent - y.exponent, 4 * std::ssize(y.digits));
  if (y.digits.size() <= 18) return divides(*parse_integer<uint64_t>(y.digits), x.digits, zeros);
  using Big = boost::multiprecision::number<boost::multiprecision::cpp_int_backend<>,
                                            boost::multiprecision::et_off>;
  Big big = 0;
  for (const char digit : y.digits) big = big * 10 + (digit - '0');
  return divides(big, x.digits, zeros);
}

size_t hash_number(std::string_view number) {
  const Decimal value = reduced(number);
  return std::hash<std::string>()(value.digits) + static_cast<size_t>(value.exponent) * 4 +
         (value.negative ? 1 : 0);
}

std::optional<std::string> java_spelling(std::string_view number) {
  constexpr ptrdiff_t max_digits = 1000;
  if (std::ranges::count_if(number, [](char c) { return c >= '0' && c <= '9'; }) > max_digits) {
    return std::nullopt;
  }
  Decimal value = as_written(number);
  if (std::abs(value.exponent) > std::numeric_limits<int32_t>::max()) return std::nullopt;
  const std::string sign = value.sign() < 0 ? "-" : "";
  std::string& digits = value.digits;
  if (digits.empty()) digits = "0";
  const int64_t point = value.point();
  if (value.exponent == 0) return sign + digits;
  if (value.exponent < 0 && point > 0) return sign + digits.insert(point, ".");
  if (value.exponent < 0 && point > -6) return sign + "0." + std::string(-point, '0') + digits;
  if (digits.size() > 1) digits.insert(1, ".");
  return sign + digits + (point > 0 ? "E+" : "E") + std::to_string(point - 1);
}

}  // namespace tenet::jsonschema
