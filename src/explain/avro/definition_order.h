#pragma once

#include <string>

#include "base/limits.h"

namespace tenet::avro::advice {

// The schema's text with each named type defined once, at its first use. Restoring a field can
// break that order, which few implementations accept.
std::string with_definitions_first(std::string text, Budget& budget);

}  // namespace tenet::avro::advice
