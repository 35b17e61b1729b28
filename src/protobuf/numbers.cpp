#include "protobuf/numbers.h"

#include <array>
#include <cstdint>

#include "base/text.h"

namespace tenet::protobuf {
namespace {

constexpr int kept_decimals = 3;
// Beyond any double. A larger number stays as written, since its digits would fill the memory.
constexpr int max_exponent = 400;

// The value 0.digits times ten to the power of `point`, with no zero at either end of `digits`.
struct Decimal {
  std::string digits;
  int point = 0;

  [[nodiscard]] int decimals() const { return static_cast<int>(digits.size()) - point; }
  bool operator==(const Decimal&) const = default;
};

Decimal trimmed(const std::string& digits, int point) {
  const size_t first = digits.find_first_not_of('0');
  if (first == std::string::npos) return {};
  return {digits.substr(first, digits.find_last_not_of('0') - first + 1),
          point - static_cast<int>(first)};
}

std::optional<Decimal> to_decimal(std::string_view text) {
  int exponent = 0;
  if (const size_t mark = text.find_first_of("eE"); mark != std::string_view::npos) {
    std::string_view power = text.substr(mark + 1);
    if (power.starts_with('+')) power.remove_prefix(1);
    const auto parsed = parse_integer<int>(power);
    if (!parsed || *parsed > max_exponent || *parsed < -max_exponent) return std::nullopt;
    exponent = *parsed;
    text = text.substr(0, mark);
  }
  const size_t dot = std::min(text.find('.'), text.size());
  const std::string digits = std::string(text).erase(dot, 1);
  if (digits.empty() || digits.find_first_not_of("0123456789") != std::string::npos) {
    return std::nullopt;
  }
  return trimmed(digits, static_cast<int>(dot) + exponent);
}

template <class Float, class... Format>
Decimal digits_of(Float number, Format... format) {
  std::array<char, 2 * max_exponent> buffer{};
  const char* end = std::to_chars(buffer.begin(), buffer.end(), number, format...).ptr;
  return to_decimal({buffer.data(), end}).value_or(Decimal{});
}

template <class Float>
Decimal shortest(Float number) {
  return digits_of(number, std::chars_format::scientific);
}

template <class Float>
std::optional<Float> to_float(std::string_view text) {
  Float number{};
  if (std::from_chars(text.begin(), text.end(), number).ec != std::errc()) return std::nullopt;
  return number;
}

Decimal rounded(double number) {
  Decimal exact = shortest(number);
  if (exact.decimals() <= kept_decimals) return exact;
  return digits_of(number, std::chars_format::fixed, kept_decimals);
}

// Half to even.
Decimal rounded(const Decimal& number) {
  if (number.decimals() <= kept_decimals) return number;
  const int kept = number.point + kept_decimals;
  if (kept < 0) return {};
  std::string digits = "0" + number.digits.substr(0, kept);
  const std::string rest = number.digits.substr(kept);
  if (rest > "5" || (rest == "5" && digits.back() % 2 == 1)) {
    size_t place = digits.size() - 1;
    while (digits[place] == '9') digits[place--] = '0';
    ++digits[place];
  }
  return trimmed(digits, number.point + 1);
}

std::string to_text(const Decimal& number) {
  if (number.digits.empty()) return "0";
  if (number.point <= 0) return "0." + std::string(-number.point, '0') + number.digits;
  if (number.decimals() <= 0) return number.digits + std::string(-number.decimals(), '0');
  return std::string(number.digits).insert(number.point, ".");
}

// Java 17 prints a whole float in this range with more digits than it needs.
bool prints_alike(float narrow, double wide) {
  return (narrow < 0x1p24F || narrow >= 0x1p63F) && shortest(narrow) == shortest(wide);
}

// Confluent quirk: the text is first read into the narrowest of float, double and an exact decimal
// that prints the same digits, so 1e30 becomes 1000000015047466200000000000000.
std::optional<std::string> normalize_fraction(std::string_view text) {
  const bool says_float = text.ends_with('f') || text.ends_with('F');
  const bool says_double = text.ends_with('d') || text.ends_with('D');
  if (says_float || says_double) text.remove_suffix(1);
  const auto exact = to_decimal(text);
  if (!exact) return std::nullopt;
  const auto wide = to_float<double>(text);
  const auto narrow = to_float<float>(text);
  if (narrow && wide && !says_double && (says_float || prints_alike(*narrow, *wide))) {
    return to_text(rounded(*narrow));
  }
  if (wide && (says_float || says_double || shortest(*wide) == *exact)) {
    return to_text(rounded(*wide));
  }
  return to_text(rounded(*exact));
}

std::optional<std::string> normalize_integer(std::string_view digits, int base) {
  uint64_t number = 0;
  const auto [end, error] = std::from_chars(digits.begin(), digits.end(), number, base);
  if (error != std::errc() || end != digits.end()) return std::nullopt;
  return std::to_string(number);
}

}  // namespace

std::string normalize_number(std::string_view text) {
  const bool negative = text.starts_with('-');
  std::string_view magnitude = text.substr(negative ? 1 : 0);
  const bool hex = magnitude.starts_with("0x") || magnitude.starts_with("0X");
  const bool fraction = !hex && magnitude.find_first_of(".eEfFdD") != std::string_view::npos;
  std::optional<std::string> normal;
  if (fraction) {
    normal = normalize_fraction(magnitude);
  } else if (hex) {
    normal = normalize_integer(magnitude.substr(2), 16);
  } else if (magnitude.ends_with('l') || magnitude.ends_with('L')) {
    magnitude.remove_suffix(1);
    normal = normalize_integer(magnitude, magnitude.starts_with('0') ? 8 : 10);
  } else {
    normal = normalize_integer(magnitude, magnitude.starts_with('0') ? 8 : 10);
  }
  if (!normal) return std::string(text);
  return negative && (fraction || *normal != "0") ? "-" + *normal : *normal;
}

}  // namespace tenet::protobuf
