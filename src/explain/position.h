#pragma once

#include <optional>
#include <string_view>

#include "format/format.h"

namespace tenet::explain {

// Both count from 1, and a column in characters.
struct Position {
  size_t line = 1;
  size_t column = 1;
};

// Where in `text` the fault lies that a parser's `message` describes. A syntax error names its
// line; other errors name a JSON Pointer, a field or a word, which is then looked for.
std::optional<Position> position_of_error(Format format, std::string_view text,
                                          std::string_view message);

}  // namespace tenet::explain
