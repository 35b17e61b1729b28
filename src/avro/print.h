// A part of one schema as text to put into another.
#pragma once

#include <functional>

#include "avro/schema.h"

namespace tenet::avro {

// The JSON to write for a named type; nothing to have it defined in full.
using Substitute = std::function<std::optional<std::string>(const Node&)>;

// `space` is the namespace around the place where the text goes.
std::string type_text(const Schema& schema, NodeId type, std::string_view space,
                      const Substitute& substitute);
std::string field_text(const Schema& schema, const Field& field, std::string_view space,
                       const Substitute& substitute);

}  // namespace tenet::avro
