// A parsed Avro schema: a flat array of nodes that refer to each other by index. Each named type
// is one node, so recursion is a cycle of indexes; types that are alike may share a node too.
// Immutable, and safe to share between threads.
#pragma once

#include <cstdint>
#include <memory>
#include <mutex>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <tenet/avro/schema.h>

#include "avro/logical_type.h"
#include "json/value.h"

namespace tenet::avro {

constexpr size_t primitive_count = 8;

// The reverse of `type_name`.
std::optional<Type> type_named(std::string_view name);

// The parts of a full name before and after its last dot.
std::string_view namespace_of(std::string_view full_name);
std::string_view short_name_of(std::string_view full_name);

using NodeId = uint32_t;

enum class Order : uint8_t { ascending, descending, ignore };

std::string_view order_name(Order order);

// Numbers in defaults and properties are spelled as Java prints them.
struct Field {
  std::string name;
  NodeId type = 0;
  Order order = Order::ascending;
  std::optional<std::string> doc;
  std::optional<json::Value> default_value;
  std::vector<std::string> aliases;
  json::Object properties;
};

struct Node {
  Type type = Type::null;
  bool is_error = false;      // A record declared as "error".
  bool is_reference = false;  // The top-level type of a referenced schema.
  LogicalType logical;
  NodeId element = 0;                      // Array, map.
  uint32_t size = 0;                       // Fixed.
  std::optional<uint32_t> default_symbol;  // Enum.

  std::string name;  // The full name.
  uint32_t short_name_offset = 0;
  std::optional<std::string> doc;
  // Full names. An alias outside any namespace, on a type inside one, starts with a dot.
  std::vector<std::string> aliases;
  json::Object properties;

  std::vector<Field> fields;
  std::vector<std::string> symbols;
  std::vector<NodeId> branches;
  // Positions of the fields or symbols in order of name, or of a union's named branches in order
  // of short name and then full name.
  std::vector<uint32_t> by_name;

  void set_name(std::string full_name);
  [[nodiscard]] std::string_view short_name() const {
    return std::string_view(name).substr(short_name_offset);
  }
  [[nodiscard]] std::optional<uint32_t> find_field(std::string_view field_name) const;
  [[nodiscard]] std::optional<uint32_t> find_symbol(std::string_view symbol) const;
};

struct Schema::Data {
  std::vector<Node> nodes;
  NodeId root;
  // What only the codec needs is made at its first use, so the registry never pays for it.
  mutable std::once_flag has_layout;
  mutable std::shared_ptr<const detail::Layout> layout;
  mutable std::once_flag has_text;
  mutable std::string text;
  mutable std::once_flag has_crc64;
  mutable uint64_t crc64 = 0;
};

}  // namespace tenet::avro
