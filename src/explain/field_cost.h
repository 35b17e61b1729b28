#pragma once

#include "explain/structure.h"

namespace tenet::explain {

// A field holds a copy of its type's doc, values and properties, so a structure can be vastly
// larger than its schema. Paying this for each field bounds its memory.
size_t steps_to_keep(const Field& field);

}  // namespace tenet::explain
