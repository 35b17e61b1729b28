// The text of one generated header.
#pragma once

#include <string>
#include <vector>

#include "codegen/codegen.h"
#include "codegen/spelling.h"

namespace tenet::codegen {

// The named types that a schema uses, each after those that it uses unless they form a cycle.
// Fails for a type that C++ cannot express.
Result<std::vector<const Shape*>> named_types_in_order(const avro::Schema& schema);

std::string header_text(const SchemaFile& file, const std::string& name,
                        const std::vector<const Shape*>& types, const Catalog& catalog);

}  // namespace tenet::codegen
