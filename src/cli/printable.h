// Users' text, made safe for a terminal: it can move no cursor, set no title and hide no line.
#pragma once

#include <string>
#include <string_view>

namespace tenet::cli {

// For one line. Control characters, marks that reorder text and bytes that are not UTF-8 become
// escapes such as `\x1b` and `\u202e`.
std::string printable(std::string_view text);

// The same, but keeps line feeds and tabs.
std::string printable_lines(std::string_view text);

// The same for valid JSON, with JSON's escapes, so that its value stays what it was.
std::string printable_json(std::string_view json);

// How many columns of a terminal printable text takes.
size_t display_width(std::string_view text);

}  // namespace tenet::cli
