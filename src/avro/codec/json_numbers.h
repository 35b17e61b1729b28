// What only the spelling of a JSON text's numbers can tell, since simdjson rounds them.
#pragma once

#include <map>
#include <string>
#include <string_view>

namespace tenet::avro::detail {

// Both take valid JSON.

// The numbers that are not whole although their nearest double is, such as 1e-400, by that double.
std::map<double, std::string_view> rounded_fractions(std::string_view text);

// simdjson refuses an integer past 64 bits, which is a fine double once it ends in ".0".
std::string with_long_integers_as_reals(std::string_view text);

}  // namespace tenet::avro::detail
