// Checks JSON text without building a tree. Safe on any thread.
#pragma once

#include <string>
#include <string_view>

#include "jsonschema/jsonschema.h"

namespace tenet::serde::detail {

// With a null schema, only that the text is JSON. An error names the path, or the line and column.
Status check_json(const jsonschema::Schema* schema, std::string_view text);

// Appends well-formed text without its white space. Numbers and escapes keep their spelling.
void append_compact(std::string_view text, std::string& out);

}  // namespace tenet::serde::detail
