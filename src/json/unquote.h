// The inverse of `Writer::string`. A schema's text has an escape every few bytes, and this reads
// such a string several times as fast as `parse`.
#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace tenet::json {

struct Unquoted {
  std::string text;
  std::string_view quoted;  // What `Writer::string` makes of the text, as a view of the input.
};

// Of the string that `json` starts with. Nothing if it is malformed, has a \u escape, or is spelled
// in another way than the Writer's.
std::optional<Unquoted> unquote(std::string_view json);

}  // namespace tenet::json
