// A schema in the form that the codec walks: nodes linked by pointers, with whatever would
// otherwise be worked out for each record.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <tenet/avro/detail/storage.h>

#include "avro/schema.h"

namespace tenet::avro::detail {

struct FieldDefault {
  std::string_view bytes;
  Cell cell;  // In `Layout::defaults`. Unset if the field has no default that can be used.

  [[nodiscard]] bool exists() const { return cell.branch != Cell::unset; }
};

struct Shape {
  Type type = Type::null;
  bool takes_bytes = false;
  uint32_t size = 0;                    // A fixed's bytes, an enum's symbols, or `parts`.
  uint32_t empty_fields = 0;            // Those that take no bytes.
  const Shape* const* parts = nullptr;  // The fields' types, the branches, or the element.
  const Shape* beside_null = nullptr;   // In a union of null and one other type, that type.
  uint32_t null_branch = 0;             // In the same.
  const Node* node = nullptr;
  const Layout* layout = nullptr;
  // JSON text: `"field":` after a comma if it is not the first, `"SYMBOL"`, or `{"branch":`.
  std::vector<std::string> labels;
  // A union's branch names, or a record's field aliases, sorted.
  std::vector<std::pair<std::string_view, uint32_t>> other_names;
  std::vector<FieldDefault> defaults;

  [[nodiscard]] const Shape& element() const { return *parts[0]; }
  [[nodiscard]] std::span<const Shape* const> all_parts() const {
    if (type == Type::record || type == Type::union_) return {parts, size};
    return {parts, type == Type::array || type == Type::map ? 1U : 0U};
  }
  [[nodiscard]] std::string_view name() const {
    return is_named(type) ? node->name : type_name(type);
  }
  [[nodiscard]] std::optional<uint32_t> find_other_name(std::string_view wanted) const;

  // Any type but a union is its own only branch.
  [[nodiscard]] uint32_t branch_count() const { return type == Type::union_ ? size : 1; }
  [[nodiscard]] const Shape& branch(size_t index) const {
    return type == Type::union_ ? *parts[index] : *this;
  }
  template <class Test>
  [[nodiscard]] std::optional<uint32_t> find_branch(Test test) const {
    for (uint32_t i = 0; i < branch_count(); ++i) {
      if (test(branch(i))) return i;
    }
    return std::nullopt;
  }
  [[nodiscard]] std::optional<uint32_t> branch_of(Type wanted) const {
    return find_branch([wanted](const Shape& shape) { return shape.type == wanted; });
  }

  // An array's items take one cell each; a map's take two, the key first.
  [[nodiscard]] size_t cells_per_part() const { return type == Type::map ? 2 : 1; }
  [[nodiscard]] const Shape& part(size_t position) const {
    return *parts[type == Type::record ? position : 0];
  }
  [[nodiscard]] size_t cell_of_part(const Cell& whole, size_t position) const {
    return whole.first() + (position + 1) * cells_per_part() - 1;
  }
};

constexpr bool has_parts(Type type) {
  return type == Type::record || type == Type::array || type == Type::map;
}
constexpr bool has_text(Type type) {
  return type == Type::string || type == Type::bytes || type == Type::fixed;
}

// Never moves, since it points into itself.
struct Layout {
  explicit Layout(const Schema& schema);
  Layout(const Layout&) = delete;

  std::vector<Shape> shapes;  // One for each node.
  std::vector<const Shape*> part_table;
  const Shape* root;
  std::string default_table;
  Storage defaults;
};

// "long (timestamp-millis)", "fleet.Stop" or "null or string", for messages.
std::string describe(const Shape& shape);

}  // namespace tenet::avro::detail
