// Schema resolution: how to read data written with one schema as another. This is the only code
// that knows promotions, aliases, defaults and union matching. A decoder runs the plan, and the
// compatibility check lists the places where it fails.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "avro/schema.h"
#include "base/limits.h"

namespace tenet::avro {

using StepId = uint32_t;

// Marks a field or symbol that the other schema does not have.
constexpr uint32_t absent = UINT32_MAX;

enum class Op : uint8_t {
  copy,           // A primitive or fixed whose bytes stay as they are: also int to long.
  promote,        // A number that becomes a float or a double.
  enumeration,    // `Plan::symbols` maps it.
  array,          // Each item is read by `next`.
  map,            // Each value is read by `next`.
  record,         // `Plan::fields` lists the reader's fields.
  writer_union,   // The branch in the data selects one of `Plan::branches`.
  reader_branch,  // `next` reads the value, which becomes branch `index` of the reader's union.
  default_value,  // Reads nothing. The value is `Plan::default_bytes`, in the reader's type.
  fail,           // An error, if the data leads here.
};

enum class Fault : uint8_t {
  none,
  // Those of the specification.
  type_mismatch,
  name_mismatch,  // `next` is the step that would apply if the names agreed.
  fixed_size_mismatch,
  missing_union_branch,
  missing_default,
  // Those it leaves open. They never make a union try another branch.
  ambiguous_alias,
  shared_alias,  // Java gives the value to this field and fastavro to the other, never to both.
  unusable_default,
  decimal_scale,
  decimal_precision,
  time_unit,
  logical_type,
};

struct Step {
  Op op = Op::copy;
  Fault fault = Fault::none;
  // Some value of the writer's type meets a fault of the specification here or further in.
  bool unreadable = false;
  // A record whose fields can be read in one pass, skipping those that the reader lacks.
  bool in_order = false;
  // For a step that stands for a missing field: the two records, with the reader's field `index`.
  NodeId writer = 0;
  NodeId reader = 0;
  StepId next = 0;
  uint32_t index = 0;
  // This step's part of one of the plan's tables.
  uint32_t first = 0;
  uint32_t count = 0;
};

struct FieldStep {
  uint32_t writer_field;  // Or `absent`.
  StepId step;
};

// Steps refer to each other by index, in cycles for recursive types, and to the nodes of both
// schemas. Immutable once resolved.
struct Plan {
  StepId root = 0;
  bool can_fail = false;  // If false, no step fails.
  std::vector<Step> steps;
  std::vector<FieldStep> field_table;
  std::vector<uint32_t> index_table;
  std::string default_table;

  [[nodiscard]] std::span<const FieldStep> fields(const Step& step) const {
    return std::span(field_table).subspan(step.first, step.count);
  }
  [[nodiscard]] std::span<const StepId> branches(const Step& step) const {
    return std::span(index_table).subspan(step.first, step.count);
  }
  // For each of the writer's symbols the reader's, or `absent`, which is an error to read.
  [[nodiscard]] std::span<const uint32_t> symbols(const Step& step) const { return branches(step); }
  [[nodiscard]] std::string_view default_bytes(const Step& step) const {
    return std::string_view(default_table).substr(step.first, step.count);
  }
};

// Fails only when the budget runs out.
Result<Plan> resolve(const Schema& writer, const Schema& reader, Budget& budget);

}  // namespace tenet::avro
