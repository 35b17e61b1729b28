// How a command reaches the registry, and the schemas that its properties name.
#pragma once

#include <tenet/serde/text.h>

#include "cli/registry_options.h"

namespace tenet::cli {

// The registry of `properties`, once `complete_registry_properties` has filled them in.
Result<std::shared_ptr<serde::SchemaProvider>> open_registry(Properties& properties);

// "key." or "value."
std::string prefix_of(serde::Role role);

// What `value.schema.id`, `value.schema` or `value.schema.file` gives, with `value.refs` and the
// like, or the same for a key. Absent if none of the three is set. With no `format` it is Avro,
// unless a file's extension says otherwise.
Result<std::optional<serde::TextSchema>> schema_in(const serde::Setup& setup,
                                                   std::string_view format);

}  // namespace tenet::cli
