// Meta-schemas, written out from the table of keywords.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "jsonschema/dialect.h"

namespace tenet::jsonschema {

// Our equivalent of the official meta-schema or vocabulary meta-schema at `uri`, if it names one.
std::optional<std::string> meta_schema_at(std::string_view uri);

// What each subschema of a new schema must meet. It does not descend: whoever loads a schema knows
// better where its subschemas are, since a `$ref` can point anywhere.
std::string admission_schema(Draft draft);

}  // namespace tenet::jsonschema
