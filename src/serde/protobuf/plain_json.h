// A short cut for the JSON that makes up most records. For every record, libprotobuf's own
// conversion copies the description of each type that it meets, and then searches those lists for
// every name. Any spelling but the usual one, and so every error, is left to that conversion.
#pragma once

#include <google/protobuf/message.h>

#include "json/value.h"
#include "serde/protobuf/field_names.h"

namespace tenet::serde::detail {

// Fills an empty message. If this returns false, the message is partly filled.
bool fill_from_plain_json(const FieldNames& names, const json::Value& value,
                          google::protobuf::Message& message);

}  // namespace tenet::serde::detail
