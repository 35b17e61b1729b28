// Generic values as cells: the library's way into a Value, and between binary and cells.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include <tenet/avro/detail/reader.h>
#include <tenet/avro/value.h>

#include "avro/codec/layout.h"

namespace tenet::avro::detail {

struct Program;

struct ValueAccess {
  static Storage& storage(Value& value) { return value.storage_; }
  static const Storage& storage(const Value& value) { return value.storage_; }
  static const Shape& shape(const Value& value) { return *value.shape_; }
  static std::optional<Error>& error(Value& value) { return value.error_; }
  static const std::optional<Error>& error(const Value& value) { return value.error_; }
  static void adopt(Value& value, const Schema& schema, const Shape& root) {
    if (value.schema_.identity() == schema.identity()) return;
    value.schema_ = schema;
    value.shape_ = &root;
  }
};

// Replaces the value's content, following the program if there is one. Returns where it stopped.
Reader decode_value(Input& input, const Program* program, Value& value);

// Adds the cells of bytes that the storage's text already holds, at `offset`. Unset on failure.
Cell decode_cell(std::string_view bytes, const Shape& shape, Storage& storage, size_t offset);

// The path from the whole value to one of its cells.
std::string path_to(const Value& value, size_t cell);

}  // namespace tenet::avro::detail
