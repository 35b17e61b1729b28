#pragma once

#include "base/limits.h"
#include "protobuf/syntax.h"

namespace tenet::protobuf {

// The file in Confluent's layout. Every byte counts: a schema's GUID is a hash of this text.
// Fails if the text would be too long to parse again.
Result<std::string> print(const File& file, const Limits& limits);

[[nodiscard]] Failure text_too_long(const Limits& limits);

}  // namespace tenet::protobuf
