// Where a schema's text defines each named type: in full at its first use.
#pragma once

#include <vector>

#include "avro/schema.h"

namespace tenet::avro {

// Whether the top-level types of references are written as names or in full.
enum class References { named, inlined };

struct Definition {
  NodeId node;
  size_t depth;                 // Levels of JSON around it.
  std::optional<NodeId> outer;  // The record around it.
};

// The definitions in the order of the text; nothing if the text nests deeper than `max_depth`.
std::optional<std::vector<Definition>> outline(const Schema& schema, References references,
                                               size_t max_depth = SIZE_MAX);

}  // namespace tenet::avro
