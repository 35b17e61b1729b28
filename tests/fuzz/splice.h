// Changing bytes at random seldom leaves a schema that parses. Moving whole pieces often does.
#pragma once

#include <string>
#include <string_view>

namespace tenet::fuzz {

// `text` with one JSON value, JSON member, word, line or part removed, or replaced or joined by one
// of the same kind from `donor`.
std::string splice(std::string_view text, std::string_view donor, unsigned seed);

}  // namespace tenet::fuzz
