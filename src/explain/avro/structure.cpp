// An Avro schema as the fields and types that every format shares.
#include "explain/avro/structure.h"

#include <algorithm>
#include <tuple>
#include <unordered_map>

#include "explain/avro/wording.h"
#include "explain/field_cost.h"
#include "explain/phrases.h"
#include "json/bare_text.h"

namespace tenet::avro::advice {
namespace {

// Neither the order of keys nor that of aliases makes another version.
std::string text_of(json::Value value) {
  value.sort_keys();
  return json::bare_text(value);
}

std::string sorted_list(std::vector<std::string> names) {
  std::ranges::sort(names);
  return explain::joined(names);
}

// The type's spelling says these already.
bool is_spelled(const Node& node, std::string_view key) {
  if (node.logical.kind == Logical::none || node.logical.kind >= Logical::map) return false;
  return key == "logicalType" ||
         (node.logical.kind == Logical::decimal && (key == "precision" || key == "scale"));
}

class Describer {
 public:
  Describer(const Schema& schema, Budget& budget) : schema_(schema), budget_(budget) {}

  Result<explain::Structure> run() && {
    structure_.root = field_of("", schema_.root(), "");
    if (auto doc = structure_.root.properties.extract("type doc")) {
      structure_.root.doc = std::move(doc.mapped());
    }
    // Names can chain records to any depth, so they are queued.
    while (!pending_.empty() && !budget_.used_up()) {
      const NodeId record = pending_.back();
      pending_.pop_back();
      std::vector<explain::Field> fields = fields_of(schema_[record]);
      structure_.groups[groups_[record]] = std::move(fields);
    }
    if (budget_.used_up()) return budget_.exceeded();
    return std::move(structure_);
  }

 private:
  std::vector<explain::Field> fields_of(const Node& record) {
    std::vector<explain::Field> fields;
    for (const Field& field : record.fields) {
      if (budget_.used_up()) break;
      explain::Field& shown =
          fields.emplace_back(field_of(field.name, field.type, namespace_of(record.name)));
      shown.required = !field.default_value;
      shown.doc = field.doc.value_or("");
      shown.default_value = field.default_value;
      if (shown.default_value) shown.default_value->sort_keys();
      shown.aliases = field.aliases;
      std::ranges::sort(shown.aliases);
      if (field.order != Order::ascending) note(shown, "field", "order", order_name(field.order));
      for (const auto& [key, value] : field.properties) note(shown, "field", key, text_of(value));
    }
    return fields;
  }

  explain::Field field_of(std::string name, NodeId type, std::string_view space) {
    explain::Field field{.name = std::move(name), .type = spelled(schema_, type)};
    if (budget_.spend(20 + field.type.size() / 8)) add_type(field, type, space);
    std::ignore = budget_.spend(explain::steps_to_keep(field));
    return field;
  }

  // A key that the field and several of its types share is told apart by its owner.
  void note(explain::Field& field, std::string_view owner, const std::string& key,
            std::string_view text) {
    if (!budget_.spend(8 + text.size() / 8) || field.properties.emplace(key, text).second) return;
    field.properties[fmt::format("{} of the {}", key, owner)] = text;
  }

  void add_type(explain::Field& field, NodeId type, std::string_view space) {
    const Node& node = schema_[type];
    for (const auto& [key, value] : node.properties) {
      if (!is_spelled(node, key)) note(field, type_name(node.type), key, text_of(value));
    }
    if (node.type == Type::array || node.type == Type::map) add_type(field, node.element, space);
    if (node.type == Type::union_) add_branches(field, node, space);
    if (is_named(node.type)) add_named(field, type, space);
  }

  [[nodiscard]] bool leads_to_a_name(NodeId type) const {
    const Node& node = schema_[type];
    if (node.type == Type::array || node.type == Type::map) return leads_to_a_name(node.element);
    return is_named(node.type) || std::ranges::any_of(node.branches, [&](NodeId branch) {
             return leads_to_a_name(branch);
           });
  }

  void add_branches(explain::Field& field, const Node& node, std::string_view space) {
    std::vector<NodeId> branches = node.branches;
    std::erase_if(branches, [&](NodeId branch) { return schema_[branch].type == Type::null; });
    if (std::ranges::count_if(branches, [&](NodeId id) { return leads_to_a_name(id); }) < 2) {
      for (const NodeId branch : node.branches) add_type(field, branch, space);
      return;
    }
    std::vector<explain::Field> members;
    for (const NodeId branch : branches) {
      const Node& type = schema_[branch];
      members.push_back(field_of(
          std::string(is_named(type.type) ? type.name : type_name(type.type)), branch, space));
    }
    field.group = structure_.groups.size();
    structure_.groups.push_back(std::move(members));
  }

  void add_named(explain::Field& field, NodeId type, std::string_view space) {
    const Node& node = schema_[type];
    const auto add = [&](const std::string& key, std::string_view text) {
      note(field, "type", key, text);
    };
    if (namespace_of(node.name) != space) add("namespace", namespace_of(node.name));
    if (node.doc) add("type doc", *node.doc);
    if (!node.aliases.empty()) add("type aliases", sorted_list(node.aliases));
    if (node.is_error) add("declared as", "error");
    if (node.default_symbol) add("enum default", node.symbols[*node.default_symbol]);
    if (budget_.spend(2 * node.symbols.size())) field.symbols = node.symbols;
    if (node.type == Type::fixed) add("size", std::to_string(node.size));
    if (node.type == Type::fixed && node.logical.kind != Logical::none)
      add("fixed", node.short_name());
    if (node.type != Type::record) return;
    const auto [known, is_new] = groups_.try_emplace(type, structure_.groups.size());
    field.group = known->second;
    if (!is_new) return;
    structure_.groups.emplace_back();
    pending_.push_back(type);
  }

  const Schema& schema_;
  Budget& budget_;
  explain::Structure structure_;
  std::unordered_map<NodeId, size_t> groups_;
  std::vector<NodeId> pending_;
};

}  // namespace

Result<explain::Structure> structure_of(const Schema& schema, Budget& budget) {
  return Describer(schema, budget).run();
}

}  // namespace tenet::avro::advice
