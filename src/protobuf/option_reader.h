// Reads the parts of a file whose spelling libprotobuf does not keep: options and ranges.
#pragma once

#include "base/limits.h"
#include "protobuf/cursor.h"
#include "protobuf/syntax.h"

namespace tenet::protobuf {

// `name = value`
Result<Option> read_option(Cursor& cursor, const Limits& limits);

// `[a = 1, b = 2]`
Result<Options> read_option_list(Cursor& cursor, const Limits& limits);

// `1, 5 to max, "name"`, then an option list if there is one.
Result<Ranges> read_ranges(Cursor& cursor, const Limits& limits);

}  // namespace tenet::protobuf
