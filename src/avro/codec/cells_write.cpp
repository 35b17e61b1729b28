// From cells to binary.
#include <tenet/avro/binary.h>

#include "avro/codec/cells.h"
#include "avro/codec/explain.h"

namespace tenet::avro {
namespace detail {
namespace {

class CellWriter {
 public:
  explicit CellWriter(const Storage& storage)
      : cells_(storage.cells.items.data()), text_(storage.text.items.data()) {}

  TENET_AVRO_INLINE void write(Writer& out, const Shape* shape, const Cell& cell) const {
    const uint32_t branch = cell.branch;
    const uint64_t bits = cell.bits;
    if (branch == Cell::unset) [[unlikely]]
      return out.fail(Flaw::no_value, &cell - cells_);
    if (shape->type == Type::union_) {
      out.write_count(branch);
      shape = shape->parts[branch];
    }
    switch (shape->type) {
      case Type::null: return;
      case Type::boolean: return out.write_raw(static_cast<uint8_t>(bits));
      case Type::int32:
      case Type::int64: return out.write_long(static_cast<int64_t>(bits));
      case Type::float32: return out.write_raw(static_cast<uint32_t>(bits));
      case Type::float64: return out.write_raw(bits);
      case Type::bytes:
      case Type::string: return write_sized(out, cell);
      case Type::fixed: return out.write_fixed({text_ + cell.first(), cell.size()});
      case Type::enumeration: return out.write_count(bits);
      case Type::record: out = write_record(out, *shape, cells_ + cell.first()); return;
      case Type::array:
      case Type::map: out = write_items(out, *shape, cell); return;
      default: __builtin_unreachable();
    }
  }

 private:
  TENET_AVRO_INLINE void write_sized(Writer& out, const Cell& cell) const {
    static_assert(Pool<char>::slack >= short_bytes);
    const std::string_view text(text_ + cell.first(), cell.size());
    if (text.size() > short_bytes) return out.write_sized(text);
    out.write_count(text.size());
    std::memcpy(out.at, text.data(), short_bytes);
    out.at += text.size();
  }

  [[gnu::noinline]] Writer write_record(Writer out, const Shape& shape, const Cell* cell) const {
    if (!out.enter()) return out;
    for (const Shape* field : std::span(shape.parts, shape.size)) write(out, field, *cell++);
    out.leave();
    return out;
  }

  [[gnu::noinline]] Writer write_items(Writer out, const Shape& shape, Cell whole) const {
    if (!out.enter()) return out;
    if (whole.size() != 0) out.write_count(whole.size());
    const Shape* const element = &shape.element();
    const Cell* cell = cells_ + whole.first();
    const Cell* const end = cell + whole.size() * shape.cells_per_part();
    // The longest arrays are of numbers, which get loops of their own.
    const auto numbers = [&](auto write_bits) TENET_AVRO_INLINE {
      for (; cell != end && cell->branch != Cell::unset; ++cell) write_bits(cell->bits);
    };
    if (shape.type == Type::map) {
      for (; cell != end; cell += 2) {
        write_sized(out, cell[0]);
        write(out, element, cell[1]);
      }
    } else if (element->type == Type::float64) {
      numbers([&](uint64_t bits) TENET_AVRO_INLINE { out.write_raw(bits); });
    } else if (element->type == Type::float32) {
      numbers([&](uint64_t bits) TENET_AVRO_INLINE { out.write_raw(static_cast<uint32_t>(bits)); });
    } else if (element->type == Type::int64 || element->type == Type::int32) {
      numbers([&](uint64_t bits) TENET_AVRO_INLINE { out.write_long(static_cast<int64_t>(bits)); });
    }
    for (; cell != end; ++cell) write(out, element, *cell);
    out.write_count(0);
    out.leave();
    return out;
  }

  const Cell* cells_;
  const char* text_;
};

}  // namespace
}  // namespace detail

Status encode(const Value& record, std::string& out) {
  using detail::Flaw;
  using Access = detail::ValueAccess;
  if (const std::optional<Error>& error = Access::error(record)) return Failure(*error);
  const detail::Storage& storage = Access::storage(record);
  detail::Output output(out);
  auto writer = detail::Writer::to(output);
  detail::CellWriter(storage).write(writer, &Access::shape(record), storage.cells.items[0]);
  writer.finish();
  if (output.flaw == Flaw::none) return {};
  if (output.flaw != Flaw::no_value) return detail::explain(output, record.schema());
  out.resize(output.start);
  return detail::data_error(detail::path_to(record, output.flaw_number), flaw_text(output.flaw));
}

}  // namespace tenet::avro
