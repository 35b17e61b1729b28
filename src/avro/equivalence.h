#pragma once

#include <span>

#include "avro/schema.h"

namespace tenet::avro {

// May `second` repeat the definition `first`? Docs, aliases and enum defaults may differ.
bool is_same_definition(std::span<const Node> nodes, NodeId first, NodeId second);

}  // namespace tenet::avro
