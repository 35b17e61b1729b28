#pragma once

#include "base/limits.h"
#include "jsonschema/term.h"

namespace tenet::jsonschema {

// Confluent quirk: a tag's path numbers the members of a combination in an order of its own, by
// kind, annotations and outline.
std::vector<const Term*> members_in_path_order(const Term& combination, Budget& budget);

}  // namespace tenet::jsonschema
