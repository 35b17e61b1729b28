// Field defaults: whether a JSON value fits a type, and its Avro binary.
#pragma once

#include <map>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "avro/schema.h"
#include "base/limits.h"

namespace tenet::avro {

// Once the budget is used up the answers mean nothing; the caller must look at it.
class Defaults {
 public:
  enum class Rule {
    // What Java asks of a new schema: any string will do for an enum.
    declarable,
    // What a reader needs: an enum's string is one of its symbols, and 1.0 will do for an int.
    usable,
  };

  Defaults(std::span<const Node> nodes, Rule rule, Budget& budget)
      : nodes_(nodes), rule_(rule), budget_(budget) {}

  // Answers are remembered by the address of `value`, which must stay as it is.
  bool fits(NodeId type, const json::Value& value);

  // Appends a value that fits under Rule::usable. A union takes the first branch that fits.
  void encode(NodeId type, const json::Value& value, std::string& out);

 private:
  bool fits_node(NodeId type, const json::Value& value);
  bool fits_record(NodeId type, const json::Value& value);
  void encode_node(const Node& node, const json::Value& value, std::string& out);
  [[nodiscard]] std::optional<int64_t> integer_value(const json::Value& value) const;
  // For each field: the member of that name, else the field's own default, else null.
  std::vector<const json::Value*> field_values(const Node& record, const json::Object& members);

  std::span<const Node> nodes_;
  Rule rule_;
  Budget& budget_;
  size_t depth_ = 0;
  std::map<std::pair<NodeId, const json::Value*>, bool> record_fits_;
};

// Avro writes bytes in JSON as the characters U+0000 to U+00FF. As in Java, any other gives '?'.
std::string bytes_of_text(std::string_view text);
std::string text_of_bytes(std::string_view bytes);
void append_text_of_bytes(std::string_view bytes, std::string& text);

}  // namespace tenet::avro
