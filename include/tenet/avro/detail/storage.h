// The memory of a generic value: one array of cells and one of text, so that decoding is a single
// pass that allocates nothing once they are large enough.
#pragma once

#include <bit>
#include <cstdint>
#include <string_view>
#include <vector>

namespace tenet::avro::detail {

// One value, whose type is known from the way to it. The cells of a record's fields, an array's
// items, or a map's keys and values in turn, are adjacent.
struct Cell {
  static constexpr uint32_t unset = UINT32_MAX;

  uint32_t branch = unset;  // Of a union; otherwise 0 once the cell has a value.
  uint32_t capacity = 0;    // Of a block that can be given back to its pool; otherwise 0.
  uint64_t bits = 0;        // A number, or the place of some text or cells.

  static uint64_t place(size_t first, size_t size) { return first | size << 32; }
  [[nodiscard]] uint32_t first() const { return static_cast<uint32_t>(bits); }
  [[nodiscard]] uint32_t size() const { return static_cast<uint32_t>(bits >> 32); }
};

// Decoding fills it from the start. Edits take and give back blocks whose sizes are powers of two.
template <class T>
struct Pool {
  // Short text is copied in one move of this size, which may start at the last byte in use.
  static constexpr size_t slack = 32;

  std::vector<T> items;
  size_t used = 0;
  std::vector<std::vector<uint32_t>> spare_blocks;  // By the logarithm of their size.

  void clear() {
    used = 0;
    for (std::vector<uint32_t>& blocks : spare_blocks) blocks.clear();
  }

  size_t extend(size_t count) {
    const size_t first = used;
    used += count;
    if (used + slack > items.size()) [[unlikely]]
      grow();
    return first;
  }

  size_t take(size_t capacity) {
    const auto rank = static_cast<size_t>(std::countr_zero(capacity));
    if (rank >= spare_blocks.size() || spare_blocks[rank].empty()) return extend(capacity);
    const size_t first = spare_blocks[rank].back();
    spare_blocks[rank].pop_back();
    return first;
  }

  void give_back(const Cell& owner) {
    if (owner.capacity == 0) return;
    const auto rank = static_cast<size_t>(std::countr_zero(owner.capacity));
    if (rank >= spare_blocks.size()) spare_blocks.resize(rank + 1);
    spare_blocks[rank].push_back(owner.first());
  }

  [[gnu::noinline]] void grow() { items.resize(used + used / 2 + slack); }
};

struct Storage {
  Pool<Cell> cells;  // The first is the whole value.
  Pool<char> text;

  [[nodiscard]] std::string_view text_of(const Cell& cell) const {
    return {text.items.data() + cell.first(), cell.size()};
  }
};

}  // namespace tenet::avro::detail
