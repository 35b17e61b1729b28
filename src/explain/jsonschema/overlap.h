#pragma once

#include <string_view>

#include "jsonschema/node.h"

namespace tenet::explain::json_schema {

// Whether the value at `pointer` in `record` fits several members of a `oneOf` that `root` has for
// it. A validator gives the same verdict if it fits none.
bool fits_several(const jsonschema::Node& root, const json::Value& record, std::string_view pointer,
                  Budget& budget);

}  // namespace tenet::explain::json_schema
