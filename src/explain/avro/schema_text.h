// The text of the newer Avro schema, found by its parsed types, and edits that bring back parts of
// the older one.
#pragma once

#include <unordered_map>
#include <unordered_set>

#include "avro/print.h"
#include "explain/json_text.h"

namespace tenet::avro::advice {

using explain::JsonSpan;

// Where a schema uses a type. Uses that are alike may share a node, so a node does not tell.
struct Site {
  std::optional<NodeId> record;  // Absent at the top of the schema.
  uint32_t field = 0;
  std::vector<uint32_t> inner;  // For each union on the way its branch; zero for an array or map.
};

// An edit of something that the text lacks, because it is in a reference, does nothing.
class SchemaText {
 public:
  SchemaText(std::string_view text, const Schema& newer, const Schema& older);

  [[nodiscard]] std::optional<std::string> edited() const;

  void set_on_type(NodeId type, const Site& site, std::string_view key, const json::Value& value);
  void append_on_type(NodeId type, std::string_view key, std::string_view name);
  void rename_type(NodeId type, std::string_view short_name);

  void set_default(NodeId record, uint32_t field, const std::optional<json::Value>& value);
  void add_alias(NodeId record, uint32_t field, std::string_view alias);
  void drop_alias(NodeId record, uint32_t field, std::string_view alias);

  // Each takes its field or type from the older schema.
  void restore_field(NodeId record, const Field& field);
  void restore_type(const Site& site, NodeId old_type);
  void add_branch(const Site& site, NodeId old_type);

 private:
  void index(const JsonSpan& span, NodeId type);
  [[nodiscard]] const JsonSpan* definition(NodeId type) const;
  [[nodiscard]] const JsonSpan* field_at(NodeId record, uint32_t field) const;
  [[nodiscard]] const JsonSpan* type_at(const Site& site) const;
  [[nodiscard]] std::string_view space_at(const Site& site) const;
  Substitute substitute(const JsonSpan* replaced);

  explain::JsonText text_;
  const Schema& newer_;
  const Schema& older_;
  std::unordered_map<std::string_view, NodeId> named_;
  std::unordered_map<NodeId, const JsonSpan*> definitions_;
  std::unordered_multimap<NodeId, const JsonSpan*> names_;  // Of definitions and of uses.
  std::unordered_set<std::string_view> restored_;
  // Several problems can ask for one edit.
  std::set<std::pair<const void*, std::string>> done_;
};

}  // namespace tenet::avro::advice
