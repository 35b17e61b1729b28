#include "avro/codec/json_numbers.h"

#include <cmath>

#include "json/value.h"

namespace tenet::avro::detail {
namespace {

template <class Visit>
void for_each_number(std::string_view text, Visit visit) {
  for (size_t at = 0; at < text.size(); ++at) {
    if (text[at] == '"') {
      for (++at; at < text.size() && text[at] != '"'; ++at) at += text[at] == '\\' ? 1 : 0;
    } else if (text[at] == '-' || (text[at] >= '0' && text[at] <= '9')) {
      const std::string_view rest = text.substr(at);
      const std::string_view number = rest.substr(0, rest.find_first_not_of("0123456789+-.eE"));
      visit(number);
      at += number.size() - 1;
    }
  }
}

bool has_fraction(std::string_view number) {
  const std::string_view digits = number.substr(0, number.find_first_of("eE"));
  const size_t last = digits.find_last_of("123456789");
  if (last == std::string_view::npos) return false;
  const size_t point = std::min(digits.find('.'), digits.size());
  // Where the last digit stands: 1 for tenths, 0 for units, -1 for tens.
  const double place = static_cast<double>(last + (last < point)) - static_cast<double>(point);
  if (digits.size() == number.size()) return place > 0;
  return place > json::Number{std::string(number.substr(digits.size() + 1))}.to_double();
}

}  // namespace

std::map<double, std::string_view> rounded_fractions(std::string_view text) {
  std::map<double, std::string_view> found;
  for_each_number(text, [&](std::string_view number) {
    if (!has_fraction(number)) return;
    const double nearest = json::Number{std::string(number)}.to_double();
    if (nearest == std::trunc(nearest)) found.emplace(nearest, number);
  });
  return found;
}

std::string with_long_integers_as_reals(std::string_view text) {
  std::string respelled;
  const char* copied = text.begin();
  for_each_number(text, [&](std::string_view spelling) {
    const json::Number number{std::string(spelling)};
    if (!number.is_integer() || number.to_int64()) return;
    respelled.append(copied, spelling.end()).append(".0");
    copied = spelling.end();
  });
  return respelled.append(copied, text.end());
}

}  // namespace tenet::avro::detail
