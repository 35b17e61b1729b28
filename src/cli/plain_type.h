// Keys and values with no schema, as the serializer classes of Kafka's Java client write them.
#pragma once

#include <optional>
#include <string>

#include "client/property_reader.h"

namespace tenet::cli {

// A number is big-endian, and its enumerator is its size in bytes.
enum class PlainType { text = 0, int16 = 2, int32 = 4, int64 = 8 };

// The type that a property such as `key.serializer` names: "Long", or the whole name of the class.
// Absent if it is not set, or names one of Confluent's classes, which use a schema.
std::optional<PlainType> plain_type_in(client::PropertyReader& reader, std::string_view name);

Status append_encoded(PlainType type, std::string_view text, std::string& out);
Status append_decoded(PlainType type, std::string_view bytes, std::string& out);

}  // namespace tenet::cli
