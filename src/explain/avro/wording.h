// Avro's types and values as people say them.
#pragma once

#include "avro/schema.h"

namespace tenet::avro::advice {

// "long", "decimal(9,2)", "array<Stop>", "null | string".
std::string spelled(const Schema& schema, NodeId type);

// What a value, in Avro's JSON, stands for under a logical type: "12.34", "2024-01-15".
std::string meaning(const LogicalType& logical, const json::Value& value);

// The count of a time or timestamp in one second; zero for any other logical type.
int64_t ticks_per_second(Logical kind);

}  // namespace tenet::avro::advice
