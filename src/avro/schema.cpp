#include "avro/schema.h"

#include <algorithm>
#include <array>

#include "avro/avro.h"

namespace tenet::avro {
namespace {

constexpr std::array<std::string_view, 14> type_names = {
    "null",   "boolean", "int", "long",  "float",  "double", "bytes",
    "string", "array",   "map", "union", "record", "enum",   "fixed"};

template <class NameAt>
std::optional<uint32_t> find_position(const std::vector<uint32_t>& by_name, std::string_view name,
                                      NameAt name_at) {
  const auto found = std::ranges::lower_bound(by_name, name, {}, name_at);
  if (found == by_name.end() || name_at(*found) != name) return std::nullopt;
  return *found;
}

size_t heap_bytes(const std::vector<std::string>& strings) {
  size_t bytes = strings.capacity() * sizeof(std::string);
  for (const std::string& text : strings) bytes += text.size();
  return bytes;
}

template <class NodeOrField>
size_t annotation_bytes(const NodeOrField& item) {
  size_t bytes = item.name.size() + (item.doc ? item.doc->size() : 0) + heap_bytes(item.aliases);
  for (const json::Member& member : item.properties) {
    bytes += sizeof(member) + member.key.size() + member.value.memory_bytes();
  }
  return bytes;
}

}  // namespace

std::string_view type_name(Type type) { return type_names[static_cast<size_t>(type)]; }

std::optional<Type> type_named(std::string_view name) {
  const auto* found = std::ranges::find(type_names, name);
  if (found == type_names.end()) return std::nullopt;
  return static_cast<Type>(found - type_names.begin());
}

std::string_view namespace_of(std::string_view full_name) {
  const size_t dot = full_name.rfind('.');
  return full_name.substr(0, dot == std::string_view::npos ? 0 : dot);
}

std::string_view short_name_of(std::string_view full_name) {
  return full_name.substr(full_name.rfind('.') + 1);
}

std::string_view order_name(Order order) {
  constexpr std::array<std::string_view, 3> names = {"ascending", "descending", "ignore"};
  return names[static_cast<size_t>(order)];
}

void Node::set_name(std::string full_name) {
  name = std::move(full_name);
  short_name_offset = static_cast<uint32_t>(name.size() - short_name_of(name).size());
}

std::optional<uint32_t> Node::find_field(std::string_view field_name) const {
  if (type != Type::record) return std::nullopt;
  return find_position(by_name, field_name,
                       [this](uint32_t at) -> std::string_view { return fields[at].name; });
}

std::optional<uint32_t> Node::find_symbol(std::string_view symbol) const {
  if (type != Type::enumeration) return std::nullopt;
  return find_position(by_name, symbol,
                       [this](uint32_t at) -> std::string_view { return symbols[at]; });
}

Schema::Schema(std::vector<Node> nodes, NodeId root) {
  auto data = std::make_shared<Data>();
  data->nodes = std::move(nodes);
  data->root = root;
  data_ = std::move(data);
}

NodeId Schema::root() const { return data_->root; }
const Node& Schema::operator[](NodeId id) const { return data_->nodes[id]; }
std::span<const Node> Schema::nodes() const { return data_->nodes; }

bool has_top_level_field(const Schema& schema, std::string_view name) {
  return schema[schema.root()].find_field(name).has_value();
}

size_t memory_bytes(const Schema& schema) {
  size_t bytes = sizeof(schema);
  for (const Node& node : schema.nodes()) {
    bytes += sizeof(node) + annotation_bytes(node) + heap_bytes(node.symbols) +
             (node.branches.size() + node.by_name.size()) * sizeof(uint32_t);
    for (const Field& field : node.fields) {
      bytes += sizeof(field) + annotation_bytes(field);
      if (field.default_value) bytes += field.default_value->memory_bytes();
    }
  }
  return bytes;
}

}  // namespace tenet::avro
