#pragma once

#include "base/limits.h"
#include "protobuf/syntax.h"

namespace tenet::protobuf {

// The file in Confluent's layout. Every byte counts: a schema's GUID is a hash of this text.
// Fails if the text would be too long to parse again.
Result<std::string> print(const File& file, const Limits& limits);

// A file with more cannot be printed, as each takes over eight bytes.
inline size_t max_declarations(const Limits& limits) { return limits.schema_bytes / 8; }

[[nodiscard]] Failure text_too_long(const Limits& limits);

}  // namespace tenet::protobuf
