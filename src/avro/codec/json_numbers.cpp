#include "avro/codec/json_numbers.h"

#include <bit>
#include <cmath>
#include <vector>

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

// In the order of the text.
template <class Visit>
void for_each_number(simdjson::dom::element value, const Visit& visit) {
  if (simdjson::dom::array items; value.get(items) == simdjson::SUCCESS) {
    for (const simdjson::dom::element item : items) for_each_number(item, visit);
  } else if (simdjson::dom::object members; value.get(members) == simdjson::SUCCESS) {
    for (const auto member : members) for_each_number(member.value, visit);
  } else if (value.is_number()) {
    visit(value);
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

RoundedFractions::RoundedFractions(std::string_view text, simdjson::dom::element root) {
  static_assert(std::has_unique_object_representations_v<simdjson::dom::element>);
  std::vector<std::string_view> numbers;
  for_each_number(text, [&](std::string_view number) { numbers.push_back(number); });
  size_t position = 0;
  for_each_number(root, [&](simdjson::dom::element value) {
    const std::string_view number = numbers.at(position++);
    const double nearest = value.get_double().value_unsafe();
    if (nearest == std::trunc(nearest) && has_fraction(number)) {
      spellings_.emplace(std::bit_cast<Place>(value), number);
    }
  });
}

std::string_view RoundedFractions::spelling_of(simdjson::dom::element value) const {
  const auto found = spellings_.find(std::bit_cast<Place>(value));
  return found == spellings_.end() ? std::string_view() : found->second;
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
