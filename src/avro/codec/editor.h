// Makes and frees the cells of a generic value. Cells are passed by value, since pools move.
#pragma once

#include <optional>
#include <string_view>

#include "avro/codec/layout.h"

namespace tenet::avro::detail {

class Editor {
 public:
  explicit Editor(Storage& storage) : storage_(storage) {}

  // What a part without a default starts as: null, empty, or else unset.
  static Cell initial(const Shape& declared);
  // An empty array or map, or a record whose fields have their defaults.
  Cell fresh(const Shape& held, uint32_t branch);
  Cell text(std::string_view text, uint32_t branch);
  // Empty if the types differ. `from` may be this same storage.
  std::optional<Cell> copy(const Shape& declared, const Storage& from, const Shape& from_declared,
                           Cell source, int depth = 0);

  // Adds a part to the array or map in cell `whole`, and returns its position.
  size_t append(size_t whole, const Shape& held, std::string_view key = {});

  // Gives back all the memory of a cell that is no longer in use.
  void release(const Shape& declared, Cell cell, int depth = 0);

 private:
  Cell block(size_t cell_count, size_t size, uint32_t branch);
  bool copy_parts(const Shape& held, Cell whole, const Storage& from, const Shape& from_held,
                  Cell source, int depth);
  Cell& at(size_t index) { return storage_.cells.items[index]; }

  Storage& storage_;
};

}  // namespace tenet::avro::detail
