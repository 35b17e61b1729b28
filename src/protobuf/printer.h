#pragma once

#include "base/limits.h"
#include "protobuf/syntax.h"

namespace tenet::protobuf {

// The file in Confluent's layout. Every byte counts: a schema's GUID is a hash of this text.
// Fails if the text would be too long to parse again.
Result<std::string> print(const File& file, const Limits& limits);

// One declaration, to put into another file. It ends with a line break. `scope` holds the field.
std::string declaration_text(const Field& field, const Scope& scope);
std::string declaration_text(const Message& message);
std::string declaration_text(const Enum& type);
std::string ranges_text(std::string_view keyword, const Ranges& statement);
std::string value_text(const Value& value);

// A file with more cannot be printed, as each takes over eight bytes.
inline size_t max_declarations(const Limits& limits) { return limits.schema_bytes / 8; }

[[nodiscard]] Failure text_too_long(const Limits& limits);

}  // namespace tenet::protobuf
