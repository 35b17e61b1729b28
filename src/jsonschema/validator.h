// Validates data against a parsed schema. `format` and `content*` are annotations, as the
// specification has it. For data in another representation, instantiate evaluation.h.
#pragma once

#include <optional>
#include <string>

#include "json/value.h"
#include "jsonschema/jsonschema.h"

namespace tenet::jsonschema {

struct Node;

// The first rule that a value breaks.
struct Violation {
  std::string path;     // A JSON Pointer into the data; empty for the whole value.
  std::string keyword;  // Empty for the schema `false`.
  std::string message;  // Completes a sentence about the value: "must be at least 3".
};

// Empty if the value is valid. An error means that there is no answer: the budget ran out, or the
// evaluation met a `$ref` that leads nowhere or round in a circle, or a pattern it cannot run.
using Validation = Result<std::optional<Violation>>;

Validation validate(const Schema& schema, const json::Value& value, Budget& budget);
Validation validate(const Node& schema, const json::Value& value, Budget& budget);

}  // namespace tenet::jsonschema
