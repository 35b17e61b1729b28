// What only the spelling of a JSON text's numbers can tell, since simdjson rounds them.
#pragma once

#include <array>
#include <map>
#include <string>
#include <string_view>

#include <simdjson.h>

namespace tenet::avro::detail {

// The numbers that are not whole although their nearest double is, such as 1e-400.
class RoundedFractions {
 public:
  // `root` was parsed from `text`, or from a text with the same numbers in the same order.
  RoundedFractions(std::string_view text, simdjson::dom::element root);

  // Empty unless `value` is one of them.
  [[nodiscard]] std::string_view spelling_of(simdjson::dom::element value) const;

 private:
  // An element is a handle to a place in its document, and has no comparison but that of its bytes.
  using Place = std::array<std::byte, sizeof(simdjson::dom::element)>;

  std::map<Place, std::string_view> spellings_;
};

// simdjson refuses an integer past 64 bits, which is a fine double once it ends in ".0". Takes
// valid JSON.
std::string with_long_integers_as_reals(std::string_view text);

}  // namespace tenet::avro::detail
