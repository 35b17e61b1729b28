// A schema as fields and types, the same for every format. The field tree, the structural diff and
// the differences of a failed lookup are all worked out from this.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "explain/report.h"

namespace tenet::explain {

struct Field {
  std::string name;
  // As people say it, with named types by name: "long", "decimal(9,2)", "array<Stop>",
  // "null | string". Another text here is reported as a change of type.
  std::string type;
  std::optional<int32_t> number;  // Protobuf's. Where there are numbers, they pair the fields.
  bool required = false;
  std::string doc;
  std::optional<json::Value> default_value;
  std::vector<std::string> aliases;  // Earlier names, which mark a field as renamed.
  std::vector<std::string> symbols;  // If its type is, or holds, an enum.
  // All else that the text says of the field or its type, so that no difference goes unnamed:
  // {"avro.java.string", "String"}, {"minimum", "3"}, {"oneof", "payment"}, {"type doc", "..."}.
  std::map<std::string, std::string> properties;
  // The fields of its type, looking through arrays, maps and nullable unions, as a place in
  // `Structure::groups`. A choice between several types has one member for each.
  std::optional<size_t> group;
};

// A graph, since a type can be used many times and inside itself: each has one group.
struct Structure {
  Field root;  // Has no name. For Protobuf, the file: its members are the messages and enums.
  std::vector<std::vector<Field>> groups;
};

// The root as a JSON object with nested `fields`. A type inside itself is marked `recursive`, and
// where a huge tree is cut a field is marked `truncated`.
void write_field_tree(json::Writer& out, const Structure& structure);

// The changes of a type that is used in several places are given once, at the first.
Result<std::vector<Change>> changes_between(const Structure& before, const Structure& after,
                                            Budget& budget);

}  // namespace tenet::explain
