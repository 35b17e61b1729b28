#include "avro/codec/editor.h"

#include <algorithm>

namespace tenet::avro::detail {

Cell Editor::initial(const Shape& declared) {
  const bool is_empty_record = declared.type == Type::record && declared.size == 0;
  if (declared.type == Type::array || declared.type == Type::map || is_empty_record) return {0};
  return {declared.branch_of(Type::null).value_or(Cell::unset)};
}

Cell Editor::block(size_t cell_count, size_t size, uint32_t branch) {
  if (cell_count == 0) return {branch};
  const size_t capacity = std::bit_ceil(cell_count);
  const size_t first = storage_.cells.take(capacity);
  std::fill_n(&at(first), cell_count, Cell());
  return {branch, static_cast<uint32_t>(capacity), Cell::place(first, size)};
}

Cell Editor::fresh(const Shape& held, uint32_t branch) {
  if (held.type != Type::record) return {branch};
  const Cell record = block(held.size, held.size, branch);
  for (size_t i = 0; i < held.size; ++i) {
    const Shape& field = *held.parts[i];
    const FieldDefault& fallback = held.defaults[i];
    const Cell cell =
        fallback.exists()
            ? copy(field, held.layout->defaults, field, fallback.cell).value_or(Cell())
            : initial(field);
    at(record.first() + i) = cell;
  }
  return record;
}

Cell Editor::text(std::string_view text, uint32_t branch) {
  if (text.empty()) return {branch};
  constexpr size_t smallest_block = 16;
  Pool<char>& pool = storage_.text;
  // The text may be in the pool, which is about to move.
  const size_t offset =
      reinterpret_cast<uintptr_t>(text.data()) - reinterpret_cast<uintptr_t>(pool.items.data());
  const bool is_inside = offset < pool.items.size();
  const size_t capacity = std::bit_ceil(std::max(text.size(), smallest_block));
  const size_t first = pool.take(capacity);
  std::copy_n(is_inside ? &pool.items[offset] : text.data(), text.size(), &pool.items[first]);
  return {branch, static_cast<uint32_t>(capacity), Cell::place(first, text.size())};
}

std::optional<Cell> Editor::copy(const Shape& declared, const Storage& from,
                                 const Shape& from_declared, Cell source, int depth) {
  if (source.branch == Cell::unset) return Cell();
  const Shape& from_held = from_declared.branch(source.branch);
  const auto branch =
      &declared == &from_declared ? source.branch : declared.find_branch([&](const Shape& shape) {
        const LogicalType& a = shape.node->logical;
        const LogicalType& b = from_held.node->logical;
        return shape.type == from_held.type && shape.name() == from_held.name() &&
               (shape.size == from_held.size || shape.type == Type::enumeration) &&
               a.kind == b.kind && a.scale == b.scale;
      });
  if (!branch) return std::nullopt;
  const Shape& held = declared.branch(*branch);
  if (has_text(held.type)) return text(from.text_of(source), *branch);
  if (held.type == Type::enumeration) {
    const auto symbol = held.node->find_symbol(from_held.node->symbols[source.bits]);
    return symbol ? std::optional(Cell{*branch, 0, *symbol}) : std::nullopt;
  }
  if (!has_parts(held.type)) return Cell{*branch, 0, source.bits};
  if (depth == max_value_depth) return std::nullopt;
  const Cell whole = block(source.size() * held.cells_per_part(), source.size(), *branch);
  if (copy_parts(held, whole, from, from_held, source, depth + 1)) return whole;
  release(declared, whole);
  return std::nullopt;
}

bool Editor::copy_parts(const Shape& held, Cell whole, const Storage& from, const Shape& from_held,
                        Cell source, int depth) {
  for (size_t i = 0; i < whole.size(); ++i) {
    std::optional<size_t> position = i;
    if (held.type == Type::record && &held != &from_held) {
      position = from_held.node->find_field(held.node->fields[i].name);
    }
    if (!position) return false;
    const size_t origin = from_held.cell_of_part(source, *position);
    const size_t target = held.cell_of_part(whole, i);
    if (held.type == Type::map)
      at(target - 1) = text(from.text_of(from.cells.items[origin - 1]), 0);
    const auto cell =
        copy(held.part(i), from, from_held.part(*position), from.cells.items[origin], depth);
    if (!cell) return false;
    at(target) = *cell;
  }
  return true;
}

size_t Editor::append(size_t whole, const Shape& held, std::string_view key) {
  const Cell old = at(whole);
  const size_t position = old.size();
  const size_t used = position * held.cells_per_part();
  Cell grown = {old.branch, old.capacity, Cell::place(old.first(), position + 1)};
  if (used + held.cells_per_part() > old.capacity) {
    grown = block(used + held.cells_per_part(), position + 1, old.branch);
    std::copy_n(&at(old.first()), used, &at(grown.first()));
    storage_.cells.give_back(old);
  }
  at(whole) = grown;
  if (held.type == Type::map) at(grown.first() + used) = text(key, 0);
  at(held.cell_of_part(grown, position)) = initial(held.element());
  return position;
}

void Editor::release(const Shape& declared, Cell cell, int depth) {
  if (cell.branch == Cell::unset) return;
  const Shape& held = declared.branch(cell.branch);
  if (has_text(held.type)) storage_.text.give_back(cell);
  // What is too deep to encode stays where it is until the next reset.
  if (!has_parts(held.type) || depth == max_value_depth) return;
  for (size_t i = 0; i < cell.size(); ++i) {
    const size_t part = held.cell_of_part(cell, i);
    if (held.type == Type::map) storage_.text.give_back(at(part - 1));
    release(held.part(i), at(part), depth + 1);
  }
  storage_.cells.give_back(cell);
}

}  // namespace tenet::avro::detail
