// The logical types of the Avro specification.
#pragma once

#include <cstdint>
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
};

struct LogicalType {
  Logical kind = Logical::none;
  int32_t precision = 0;  // Decimal.
  int32_t scale = 0;      // Decimal.
};

// What the node's properties declare. An unknown or invalid declaration counts as none.
LogicalType logical_type_of(const Node& node);

// True for the times and timestamps that are the same thing counted in different units.
bool differ_only_in_unit(Logical a, Logical b);

// "date" or "decimal(10, 2)", for messages.
std::string describe(const LogicalType& logical);

}  // namespace tenet::avro
