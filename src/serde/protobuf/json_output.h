// Records as JSON, in Protobuf's standard mapping, with the defaults that Confluent's console
// consumer prints. libprotobuf 3.21 would copy the description of each type for every record, and
// search those lists for every field and symbol, which takes the product of their sizes.
#pragma once

#include <string>
#include <string_view>

#include "serde/protobuf/types.h"

namespace tenet::serde::detail {

enum class FieldSpelling : uint8_t { json, proto };

// `bytes` are a message of `type`, which is one of `types`. A failure leaves `out` as it was.
Status append_json(const Types& types, const gp::Descriptor& type, std::string_view bytes,
                   FieldSpelling spelling, std::string& out);

}  // namespace tenet::serde::detail
