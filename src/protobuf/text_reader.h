#pragma once

#include "base/limits.h"
#include "protobuf/syntax.h"

namespace tenet::protobuf {

// Recording where each type name is takes time, and only an error message needs it.
enum class Offsets { skip, record };

// Parses .proto text, without looking at what its names refer to.
Result<File> read_text(std::string_view text, const Limits& limits,
                       Offsets offsets = Offsets::skip);

}  // namespace tenet::protobuf
