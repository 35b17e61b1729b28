// Numbers as Java (19 and later) reads and prints them, which canonical text depends on.
#pragma once

#include <optional>
#include <string_view>

#include "json/value.h"

namespace tenet::avro {

// `Double.toString` as a JSON value: 100.0, 1.0E10, or a string for NaN and the infinities.
json::Value java_double(double number);

// The number rounded to a float, with the digits of `Float.toString`.
json::Value java_float(double number);

// What `Double.parseDouble` accepts.
std::optional<double> parse_java_double(std::string_view text);

// The value of a JSON number, or of a string that `java_double` writes.
std::optional<double> floating_value(const json::Value& value);

// Gives every number inside `value` the spelling that Java would print.
void respell_numbers(json::Value& value);

}  // namespace tenet::avro
