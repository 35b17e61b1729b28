// A check's incompatibilities with where each lies in the two schemas, for explaining them.
#pragma once

#include "jsonschema/diff/comparison.h"
#include "jsonschema/jsonschema.h"

namespace tenet::jsonschema {

// The place that the check went to from a pair of terms.
struct Step {
  const Term* writer;
  const Term* reader;
  Place place;
};
using Trail = std::vector<Step>;

// The kind of a refusal that rests on a record, and on no rule.
constexpr std::string_view valid_record_refused = "VALID_RECORD_REFUSED";

// Points into both schemas.
struct Finding {
  Incompatibility incompatibility;
  Trail trail;                        // Never empty; the last step is the one refused.
  std::optional<json::Value> record;  // For `valid_record_refused`.
};
using Findings = std::vector<Finding>;

// The same as `check` gives, in the same order.
Result<Findings> findings(const Schema& reader, const Schema& writer, const CheckOptions& options,
                          Budget& budget);

// For parts of two schemas.
Result<Findings> findings_of_rules(const Term& writer, const Term& reader,
                                   const CheckOptions& options, Budget& budget);

}  // namespace tenet::jsonschema
