#pragma once

#include <string>
#include <string_view>

namespace tenet::protobuf {

// A number in an option as Confluent normalises it: decimal, with no exponent and at most three
// decimals. What is no number (`-inf`) is left as it is.
std::string normalize_number(std::string_view text);

}  // namespace tenet::protobuf
