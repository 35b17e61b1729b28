// The C++ for an Avro type, and for a value of it.
#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include <tenet/avro/detail/reader.h>

#include "avro/codec/layout.h"
#include "codegen/names.h"

namespace tenet::codegen {

using avro::detail::Shape;

// What is known of each named type, by its full Avro name.
struct Entry {
  TypeName name;
  std::string header;
  // In the order of definition. A record that uses one defined no earlier holds it in a Box.
  size_t position = 0;
};
using Catalog = std::map<std::string, Entry>;

class Spelling {
 public:
  explicit Spelling(const Catalog& catalog) : catalog_(catalog) {}

  [[nodiscard]] const TypeName& name_of(const Shape& named) const {
    return catalog_.at(named.node->name).name;
  }
  // The identifiers of a record's fields or an enum's symbols.
  const std::vector<std::string>& parts_of(const Shape& named);

  // `owner` is the record whose field has this type.
  [[nodiscard]] std::string type(const Shape& shape, const Shape& owner) const;
  // What a fixed's name stands for.
  [[nodiscard]] static std::string fixed_type(const Shape& fixed);
  // The `Order` of a Member; empty for the usual one.
  [[nodiscard]] static std::string order(const Shape& shape);

  // An expression that converts to `type(shape, owner)`, for the value that `in` reads.
  std::string value(avro::detail::Reader& in, const Shape& shape, const Shape& owner);
  // Whether any record that the type can hold, at any depth, is defined no earlier than `owner`.
  [[nodiscard]] bool reaches_back(const Shape& shape, const Shape& owner);

 private:
  void find_last_held(const avro::detail::Layout& layout);
  [[nodiscard]] bool is_boxed(const Shape& shape, const Shape& owner) const;
  [[nodiscard]] std::string element_type(const Shape& container, const Shape& owner) const;
  [[nodiscard]] std::string union_type(const Shape& shape, const Shape& owner) const;
  std::string union_value(avro::detail::Reader& in, const Shape& shape, const Shape& owner);
  std::string record_value(avro::detail::Reader& in, const Shape& shape);
  std::string items_value(avro::detail::Reader& in, const Shape& shape, const Shape& owner);

  const Catalog& catalog_;
  std::map<const Shape*, std::vector<std::string>> parts_;
  // For each shape, the record defined last among those that it is or can hold.
  std::map<const Shape*, const Shape*> last_held_;
};

}  // namespace tenet::codegen
