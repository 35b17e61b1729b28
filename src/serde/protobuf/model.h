#pragma once

#include "serde/core/model.h"

namespace tenet::serde::detail {

// Its records are the file's first message.
Result<SharedModel> parse_protobuf_schema(const Source& source);

// The same Protobuf schema, for records that are another of its messages.
Result<SharedModel> with_message(const Model& model, std::string_view full_name);

}  // namespace tenet::serde::detail
