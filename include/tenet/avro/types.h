// The types and logical types of the Avro specification.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>
#include <vector>

namespace tenet::avro {

enum class Type : uint8_t {
  null,
  boolean,
  int32,
  int64,
  float32,
  float64,
  bytes,
  string,
  array,
  map,
  union_,
  record,
  enumeration,
  fixed,
};

constexpr bool is_primitive(Type type) { return type <= Type::string; }
constexpr bool is_named(Type type) { return type >= Type::record; }

// The word that schemas use: "int", "enum".
std::string_view type_name(Type type);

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

using Bytes = std::vector<uint8_t>;

// Records, arrays and maps may nest this deep in a value.
constexpr int max_value_depth = 1000;

}  // namespace tenet::avro
