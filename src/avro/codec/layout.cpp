#include "avro/codec/layout.h"

#include <algorithm>

#include "avro/codec/cells.h"
#include "avro/defaults.h"
#include "json/writer.h"

namespace tenet::avro::detail {
namespace {

std::string label(std::string_view before, std::string_view name, std::string_view after) {
  std::string text(before);
  json::Writer(text).string(name);
  return text.append(after);
}

void link_parts(Layout& layout, std::span<const Node> nodes) {
  std::vector<size_t> starts;
  const auto add = [&](NodeId id) { layout.part_table.push_back(&layout.shapes[id]); };
  for (const Node& node : nodes) {
    starts.push_back(layout.part_table.size());
    for (const Field& field : node.fields) add(field.type);
    for (const NodeId branch : node.branches) add(branch);
    if (node.type == Type::array || node.type == Type::map) add(node.element);
  }
  for (size_t id = 0; id < nodes.size(); ++id) {
    const Node& node = nodes[id];
    // A node has at most one of these.
    const size_t size = node.size + node.fields.size() + node.branches.size() + node.symbols.size();
    layout.shapes[id] = {.type = node.type,
                         .size = static_cast<uint32_t>(size),
                         .parts = layout.part_table.data() + starts[id],
                         .node = &node,
                         .layout = &layout};
  }
}

// A record takes bytes if a field does. Names chain records to any depth, hence no recursion.
void find_widths(std::vector<Shape>& shapes, std::span<const Node> nodes) {
  std::vector<std::vector<NodeId>> users(nodes.size());
  std::vector<NodeId> pending;
  for (NodeId id = 0; id < nodes.size(); ++id) {
    const Node& node = nodes[id];
    for (const Field& field : node.fields) users[field.type].push_back(id);
    shapes[id].empty_fields = static_cast<uint32_t>(node.fields.size());
    const bool is_empty = node.type == Type::null || (node.type == Type::fixed && node.size == 0);
    if (!is_empty && node.type != Type::record) pending.push_back(id);
  }
  while (!pending.empty()) {
    const NodeId id = pending.back();
    pending.pop_back();
    if (std::exchange(shapes[id].takes_bytes, true)) continue;
    for (const NodeId user : users[id]) {
      --shapes[user].empty_fields;
      pending.push_back(user);
    }
  }
}

void note_if_nullable(Shape& shape) {
  const auto null_branch = shape.branch_of(Type::null);
  if (shape.branch_count() != 2 || !null_branch) return;
  shape.null_branch = *null_branch;
  shape.beside_null = shape.parts[1 - *null_branch];
}

void add_names(Shape& shape) {
  const Node& node = *shape.node;
  for (uint32_t i = 0; i < node.fields.size(); ++i) {
    shape.labels.push_back(label(i == 0 ? "" : ",", node.fields[i].name, ":"));
    for (const std::string& alias : node.fields[i].aliases)
      shape.other_names.emplace_back(alias, i);
  }
  for (const std::string& symbol : node.symbols) shape.labels.push_back(label("", symbol, ""));
  for (uint32_t i = 0; i < node.branches.size(); ++i) {
    shape.labels.push_back(label("{", shape.parts[i]->name(), ":"));
    shape.other_names.emplace_back(shape.parts[i]->name(), i);
  }
  std::ranges::sort(shape.other_names);
}

void add_defaults(Layout& layout, std::span<const Node> nodes) {
  struct Found {
    NodeId record;
    size_t field, first, size;
  };
  // Defaults can expand each other exponentially. Those past the budget count as absent.
  Budget budget(Limits().schema_bytes * 2);
  Defaults defaults(nodes, Defaults::Rule::usable, budget);
  std::string& table = layout.default_table;
  std::vector<Found> found;
  for (NodeId id = 0; id < nodes.size(); ++id) {
    layout.shapes[id].defaults.resize(nodes[id].fields.size());
    for (size_t i = 0; i < nodes[id].fields.size(); ++i) {
      const Field& field = nodes[id].fields[i];
      if (!field.default_value || !defaults.fits(field.type, *field.default_value)) continue;
      const size_t first = table.size();
      defaults.encode(field.type, *field.default_value, table);
      if (!budget.used_up()) found.push_back({id, i, first, table.size() - first});
    }
  }
  layout.defaults.text.extend(table.size());
  std::ranges::copy(table, layout.defaults.text.items.begin());
  for (const auto& [record, field, first, size] : found) {
    Shape& shape = layout.shapes[record];
    const std::string_view bytes = std::string_view(table).substr(first, size);
    shape.defaults[field] = {bytes,
                             decode_cell(bytes, *shape.parts[field], layout.defaults, first)};
  }
}

}  // namespace

Layout::Layout(const Schema& schema) : shapes(schema.nodes().size()), root(&shapes[schema.root()]) {
  link_parts(*this, schema.nodes());
  find_widths(shapes, schema.nodes());
  for (Shape& shape : shapes) {
    note_if_nullable(shape);
    add_names(shape);
  }
  add_defaults(*this, schema.nodes());
}

std::optional<uint32_t> Shape::find_other_name(std::string_view wanted) const {
  const auto found = std::ranges::lower_bound(other_names, std::pair(wanted, 0U));
  if (found == other_names.end() || found->first != wanted) return std::nullopt;
  return found->second;
}

std::string describe(const Shape& shape) {
  constexpr uint32_t most_branches = 8;
  std::string text;
  for (uint32_t i = 0; i < std::min(shape.branch_count(), most_branches); ++i) {
    const Shape& branch = shape.branch(i);
    text += (i == 0 ? "" : " or ") + excerpt(branch.name());
    if (branch.type == Type::fixed) text += fmt::format(" of {} bytes", branch.size);
    if (branch.node->logical.kind != Logical::none) {
      text += fmt::format(" ({})", describe(branch.node->logical));
    }
  }
  if (shape.branch_count() > most_branches) text += " or others";
  return text.empty() ? "an empty union" : text;
}

}  // namespace tenet::avro::detail
