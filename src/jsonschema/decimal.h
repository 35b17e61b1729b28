// Exact arithmetic on JSON numbers. Every function takes the text of a valid, finite number.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

namespace tenet::jsonschema {

// A number with its nearest double, which settles all but the closest comparisons.
struct Numeric {
  explicit Numeric(std::string_view spelling);

  std::string_view text;
  double nearest = 0;
};

// Negative, zero or positive, as `a` is less than, equal to or greater than `b`.
int compare(const Numeric& a, const Numeric& b);

// True for 1.0 and 1e3 as well.
bool is_whole(std::string_view number);
// Only zero is a multiple of zero.
bool is_multiple(std::string_view number, std::string_view divisor);
// What `is_multiple` costs, in a Budget's steps.
inline size_t division_steps(std::string_view number, std::string_view divisor) {
  return (number.size() + 4 * divisor.size()) * (1 + divisor.size() / 4) / 4;
}
// The same for all spellings of a value.
size_t hash_number(std::string_view number);

// As Java prints the number after reading it as a BigInteger or BigDecimal. Empty if Java cannot
// read it: more than 1,000 digits, or an exponent beyond 32 bits.
std::optional<std::string> java_spelling(std::string_view number);

}  // namespace tenet::jsonschema
