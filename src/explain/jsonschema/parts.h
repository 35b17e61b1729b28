// The parts of the JSON Schema guide.
#pragma once

#include <deque>

#include "explain/guide.h"
#include "jsonschema/diff/findings.h"

namespace tenet::explain::json_schema {

using jsonschema::Finding;
using jsonschema::Findings;
using jsonschema::Node;
using jsonschema::Step;
using jsonschema::Trail;

// causes.cpp. The rules say only that a union or an `allOf` has changed; these are the changes
// inside it, with trails from the root. Any other finding is its own cause.
Findings causes_of(const Finding& finding, const CheckOptions& options, Budget& budget);

// focus.cpp. Makes schemas that refuse only what the reader refuses at the end of a trail, so that
// each problem gets an example of its own. They live as long as this does.
class Focus {
 public:
  explicit Focus(Budget& budget) : budget_(budget) {}

  const Node& on(const Trail& trail);

 private:
  Node& make(const Step& step);
  const Node& narrow(const Step& step, const Node* inner);
  void narrow_object(const Step& step, const Node* inner, Node& node);

  Budget& budget_;
  std::deque<Node> nodes_;
  std::deque<json::Value> sources_;
};

// fixes.cpp
std::string fix_for(const Finding& cause, const Refusal& refusal);
// Both are arrays.
json::Array values_lacking(const json::Value& values, const json::Value& others);

// corrections.cpp
std::optional<std::string> corrected_text(const Findings& causes, const Refusal& refusal,
                                          std::string_view text);

// fields.cpp
Result<Structure> structure_of(const jsonschema::Schema& schema, Budget& budget);
// "string", "array<integer>", "null | object".
std::string type_label(const Node& node);

// The two schemas at the end of a trail.
struct Sides {
  const Node& newer;
  const Node& older;
};
inline Sides sides_of(const Step& step, const Refusal& refusal) {
  if (refusal.is_backward()) return {*step.reader->node, *step.writer->node};
  return {*step.writer->node, *step.reader->node};
}

// Whether the newer schema may allow more than the older one, and need not be just like it.
inline bool widens(const Refusal& refusal) {
  return refusal.is_backward() && !refusal.both_directions;
}

// Each has a plain `type`, and no value is of both.
inline bool have_other_types(const Sides& sides) {
  constexpr jsonschema::Types numbers =
      jsonschema::type_of(jsonschema::JsonKind::number) | jsonschema::integer_type;
  const auto& [is, was] = sides;
  return is.type_keyword && was.type_keyword && !is.general && !was.general &&
         (is.types & was.types) == 0 && ((is.types & numbers) == 0 || (was.types & numbers) == 0);
}

// Such a finding may end at `properties`, although what breaks records is `required`.
inline bool is_about_requirement(const Finding& finding) {
  const std::string& kind = finding.incompatibility.kind;
  return kind.starts_with("REQUIRED_") && kind.find("WITH_DEFAULT") == std::string::npos;
}

}  // namespace tenet::explain::json_schema
