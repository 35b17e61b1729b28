// A parsed Avro schema, and views of the types in it.
#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <tenet/avro/types.h>
#include <tenet/result.h>

namespace tenet::avro {

struct Node;
struct FieldView;

namespace detail {
struct Layout;
struct Shape;
}  // namespace detail

// One type in a schema, valid while the schema lives. What a type does not have is empty.
class TypeView {
 public:
  explicit TypeView(const detail::Shape& shape) : shape_(&shape) {}

  [[nodiscard]] Type type() const;
  [[nodiscard]] LogicalType logical_type() const;
  // The full name of a record, enum or fixed; for the rest "int", "array" and so on.
  [[nodiscard]] std::string_view name() const;
  [[nodiscard]] std::string_view doc() const;
  [[nodiscard]] std::span<const std::string> aliases() const;
  // Any other attribute, as JSON text.
  [[nodiscard]] std::optional<std::string> property(std::string_view key) const;

  [[nodiscard]] std::vector<FieldView> fields() const;
  [[nodiscard]] std::optional<FieldView> field(std::string_view name) const;
  [[nodiscard]] std::span<const std::string> symbols() const;
  [[nodiscard]] std::vector<TypeView> branches() const;
  // The items of an array, or the values of a map.
  [[nodiscard]] std::optional<TypeView> element() const;
  [[nodiscard]] size_t fixed_size() const;

  bool operator==(const TypeView&) const = default;

 private:
  const detail::Shape* shape_;
};

struct FieldView {
  std::string_view name;
  size_t position;
  TypeView type;
  std::string_view doc;
  std::span<const std::string> aliases;
  std::optional<std::string> default_json;
};

// Immutable, cheap to copy, and safe to share between threads.
class Schema {
 public:
  // The text may use the named types of `earlier` schemas. An error is Code::invalid_schema.
  static Result<Schema> parse(std::string_view text, std::span<const Schema> earlier = {});
  // As `parse`, given the texts of a registry's references, each after those that it uses.
  static Result<Schema> parse_with_references(std::string_view text,
                                              std::span<const std::string_view> references);
  // As `parse`, from a file. An error names the file.
  static Result<Schema> load(const std::string& path, std::span<const Schema> earlier = {});

  [[nodiscard]] TypeView type() const;
  // The same as `type().name()`.
  [[nodiscard]] std::string_view name() const;
  // The schema of one of the named types in this one.
  [[nodiscard]] Result<Schema> named(std::string_view full_name) const;

  // Compact JSON that stands alone: types from other schemas are written out.
  [[nodiscard]] const std::string& text() const;
  // The same, but the top-level types of other schemas are only named.
  [[nodiscard]] std::string text_with_references() const;

  // The specification's Parsing Canonical Form, and its fingerprints.
  [[nodiscard]] std::string canonical_form() const;
  [[nodiscard]] uint64_t crc64() const;
  [[nodiscard]] std::array<uint8_t, 16> md5() const;
  [[nodiscard]] std::array<uint8_t, 32> sha256() const;

  // Shared by a schema and its copies, and by no other while one of them lives: a key for caches.
  [[nodiscard]] const void* identity() const { return data_.get(); }
  // Whether the two have the same `text()`.
  bool operator==(const Schema& other) const {
    return data_ == other.data_ || text() == other.text();
  }

  // The rest is for Tenet itself: a flat array of nodes that refer to each other by index.
  Schema(std::vector<Node> nodes, uint32_t root);
  [[nodiscard]] uint32_t root() const;
  [[nodiscard]] const Node& operator[](uint32_t id) const;
  [[nodiscard]] std::span<const Node> nodes()
      const;  // May include types that the root does not use.
  [[nodiscard]] const detail::Layout& layout() const;

 private:
  struct Data;
  std::shared_ptr<const Data> data_;
};

}  // namespace tenet::avro
