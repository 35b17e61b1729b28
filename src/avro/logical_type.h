// How schemas declare logical types: the specification's, and the two that Confluent adds.
#pragma once

#include <cstdint>
#include <span>
#include <string>

#include <tenet/avro/types.h>

namespace tenet::avro {

struct Node;

// What the node's properties declare. An unknown or invalid declaration counts as none.
LogicalType logical_type_of(const Node& node, std::span<const Node> nodes);

// Moves the properties that declare the node's logical type to the front, in their present order.
void put_logical_type_first(Node& node);

// True for the times and timestamps that are the same thing counted in different units.
bool differ_only_in_unit(Logical a, Logical b);

// "date" or "decimal(10, 2)", for messages.
std::string describe(const LogicalType& logical);

}  // namespace tenet::avro
