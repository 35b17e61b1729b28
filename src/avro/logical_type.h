// The logical types of the Avro specification, and the two that Confluent adds.
#pragma once

#include <cstdint>
#include <span>
#include <string>

namespace tenet::avro {

struct Node;

enum class Logical : uint8_t {
  none,
  decimal,
  big_decimal,
  uuid,
  duration,
  date,
  time_millis,
  time_micros,
  timestamp_millis,
  timestamp_micros,
  timestamp_nanos,
  local_timestamp_millis,
  local_timestamp_micros,
  local_timestamp_nanos,
  // Confluent's own.
  map,
  variant,
};

struct LogicalType {
  Logical kind = Logical::none;
  int32_t precision = 0;  // Decimal.
  int32_t scale = 0;      // Decimal.
};

// What the node's properties declare. An unknown or invalid declaration counts as none.
LogicalType logical_type_of(const Node& node, std::span<const Node> nodes);

// Moves the properties that declare the node's logical type to the front, in their present order.
void put_logical_type_first(Node& node);

// True for the times and timestamps that are the same thing counted in different units.
bool differ_only_in_unit(Logical a, Logical b);

// "date" or "decimal(10, 2)", for messages.
std::string describe(const LogicalType& logical);

}  // namespace tenet::avro
