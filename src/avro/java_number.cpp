#include "avro/java_number.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <cstdlib>

#include "base/text.h"

namespace tenet::avro {
namespace {

// The shortest digits that identify the number, as d.ddde+xx. Java always prints at least two, and
// takes the nearest pair: 4.9E-324 and not 5.0E-324.
template <class Floating>
std::string scientific(Floating number) {
  std::array<char, 32> buffer;
  constexpr auto format = std::chars_format::scientific;
  char* end = std::to_chars(buffer.begin(), buffer.end(), number, format).ptr;
  if (std::find(buffer.begin(), end, '.') == end) {
    end = std::to_chars(buffer.begin(), buffer.end(), number, format, 1).ptr;
  }
  return {buffer.data(), end};
}

std::string layout(std::string digits, int exponent) {
  if (exponent < -3 || exponent >= 7) {
    return digits.insert(1, ".") + "E" + std::to_string(exponent);
  }
  if (exponent < 0) {
    if (digits.back() == '0') digits.pop_back();
    return "0." + std::string(-exponent - 1, '0') + digits;
  }
  const auto whole = static_cast<size_t>(exponent) + 1;
  digits.resize(std::max(digits.size(), whole + 1), '0');
  return digits.insert(whole, ".");
}

std::optional<double> non_finite_value(std::string_view word) {
  if (word == "NaN") return NAN;
  if (word == "Infinity") return INFINITY;
  if (word == "-Infinity") return -INFINITY;
  return std::nullopt;
}

std::optional<double> parse_unsigned_double(std::string_view text) {
  if (text.starts_with('-')) return std::nullopt;
  if (const auto word = non_finite_value(text)) return word;
  if (text.find_first_of("0123456789.") != 0) return std::nullopt;
  const bool is_hex = text.starts_with("0x") || text.starts_with("0X");
  if (is_hex && text.find_first_of("pP") == std::string_view::npos) return std::nullopt;
  if (text.find_last_of("fFdD") == text.size() - 1) text.remove_suffix(1);
  const std::string_view digits = text.substr(is_hex ? 2 : 0);
  double number = 0;
  const auto [stop, error] =
      std::from_chars(digits.begin(), digits.end(), number,
                      is_hex ? std::chars_format::hex : std::chars_format::general);
  if (error == std::errc::invalid_argument || stop != digits.end()) return std::nullopt;
  return error == std::errc() ? number : json::Number{std::string(text)}.to_double();
}

}  // namespace

json::Value java_double(double number) {
  if (std::isnan(number)) return json::Value("NaN");
  if (std::isinf(number)) return json::Value(number < 0 ? "-Infinity" : "Infinity");
  const std::string text = scientific(std::abs(number));
  const size_t mark = text.find('e');
  const int magnitude = *parse_integer<int>(std::string_view(text).substr(mark + 2));
  const std::string spelled =
      layout(text[0] + text.substr(2, mark - 2), text[mark + 1] == '-' ? -magnitude : magnitude);
  return json::Number{std::signbit(number) ? "-" + spelled : spelled};
}

json::Value java_float(double number) {
  const auto rounded = static_cast<float>(number);
  if (!std::isfinite(rounded)) return java_double(rounded);
  return java_double(json::Number{scientific(rounded)}.to_double());
}

std::optional<double> parse_java_double(std::string_view text) {
  text = trim(text);
  const bool negative = text.starts_with('-');
  if (negative || text.starts_with('+')) text.remove_prefix(1);
  const std::optional<double> number = parse_unsigned_double(text);
  return number && negative ? -*number : number;
}

std::optional<double> floating_value(const json::Value& value) {
  if (const json::Number* number = value.if_number()) return number->to_double();
  if (const std::string* word = value.if_string()) return non_finite_value(*word);
  return std::nullopt;
}

void respell_numbers(json::Value& value) {
  if (json::Number* number = value.if_number()) {
    if (!number->is_integer()) {
      value = java_double(number->to_double());
    } else if (number->text == "-0") {
      number->text = "0";
    }
  } else if (json::Array* items = value.if_array()) {
    for (json::Value& item : *items) respell_numbers(item);
  } else if (json::Object* members = value.if_object()) {
    for (json::Member& member : *members) respell_numbers(member.value);
  }
}

}  // namespace tenet::avro
