#pragma once

#include <string_view>

#include "base/limits.h"
#include "json/value.h"

namespace tenet::json {

struct ParseOptions {
  size_t max_depth = Limits().json_depth;
  bool comments = false;
  bool non_finite = false;  // Bare NaN, Infinity and -Infinity.
  Code error_code = Code::bad_request;
  // A value takes some forty bytes of memory, however few of text.
  size_t max_values = SIZE_MAX;
};

// Of keys that repeat, the last value takes the place of the first, as in Java's parsers.
// An error names the line and column.
Result<Value> parse(std::string_view text, const ParseOptions& options = {});

}  // namespace tenet::json
