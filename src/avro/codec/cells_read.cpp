// From binary to cells. Text is not copied piece by piece: cells note its place in the input, and
// the input is copied once, at the end.
#include <algorithm>

#include "avro/codec/cells.h"
#include "avro/codec/program.h"

namespace tenet::avro::detail {
namespace {

class CellReader {
 public:
  // The byte at `first` will be at `offset` in the storage's text.
  CellReader(Storage& storage, const char* first, size_t offset,
             const char* default_table = nullptr)
      : cells_(storage.cells),
        origin_(address(first) - offset),
        default_origin_(address(default_table)) {}

  TENET_AVRO_INLINE void read(Reader& in, const Shape* shape, size_t slot, uint32_t branch = 0) {
    if (shape->type == Type::union_ && shape->beside_null != nullptr) {
      // Here the switch need not wait for the data, so a wrong guess at either is found out sooner.
      branch = static_cast<uint32_t>(in.read_index(2, Flaw::bad_branch));
      if (branch == shape->null_branch) return put(slot, branch, 0);
      shape = shape->beside_null;
    } else if (shape->type == Type::union_) {
      branch = static_cast<uint32_t>(in.read_index(shape->size, Flaw::bad_branch));
      if (in.failed()) return;
      shape = shape->parts[branch];
    }
    uint64_t bits = 0;
    switch (shape->type) {
      case Type::null: break;
      case Type::boolean: bits = in.read_bool() ? 1 : 0; break;
      case Type::int32: bits = static_cast<uint64_t>(in.read_int()); break;
      case Type::int64: bits = static_cast<uint64_t>(in.read_long()); break;
      case Type::float32: bits = in.read_raw<uint32_t>(); break;
      case Type::float64: bits = in.read_raw<uint64_t>(); break;
      case Type::bytes:
      case Type::string: bits = place_of(in.read_sized()); break;
      case Type::fixed: bits = place_of(in.read_fixed(shape->size)); break;
      case Type::enumeration: bits = in.read_index(shape->size, Flaw::bad_symbol); break;
      case Type::record: in.at = read_record(in.at, in.input, *shape, slot, branch); return;
      case Type::array:
      case Type::map: in.at = read_items(in.at, in.input, *shape, slot, branch); return;
      default: __builtin_unreachable();
    }
    put(slot, branch, bits);
  }

  [[gnu::noinline]] const char* resolve(const char* at, Input* input, const Move* move, size_t slot,
                                        uint32_t branch = 0) {
    Reader in{at, input};
    move = choose(in, move);
    if (move == nullptr) return in.at;
    switch (move->action) {
      case Action::record: return resolve_record(in.at, in.input, *move, slot, branch);
      case Action::reader_branch: return resolve(in.at, in.input, move->next, slot, move->index);
      case Action::array:
      case Action::map:
        return read_blocks(in.at, in.input, *move->reader, move->items_take_bytes, slot, branch,
                           [&](Reader& from, size_t item) {
                             from.at = resolve(from.at, from.input, move->next, item);
                           });
      case Action::enumeration: put(slot, branch, read_symbol(in, *move)); break;
      case Action::promote:
        put(slot, branch,
            move->reader->type == Type::float32
                ? std::bit_cast<uint32_t>(read_promoted<float>(in, *move))
                : std::bit_cast<uint64_t>(read_promoted<double>(in, *move)));
        break;
      default: read(in, move->reader, slot, branch);
    }
    return in.at;
  }

 private:
  static uintptr_t address(const char* byte) { return reinterpret_cast<uintptr_t>(byte); }

  [[nodiscard]] uint64_t place_of(std::string_view text) const {
    // NOLINTNEXTLINE(bugprone-suspicious-stringview-data-usage)
    return Cell::place(address(text.data()) - origin_, text.size());
  }

  void put(size_t slot, uint32_t branch, uint64_t bits) { cells_.items[slot] = {branch, 0, bits}; }

  size_t open_record(const Shape& shape, size_t slot, uint32_t branch) {
    const size_t first = cells_.extend(shape.size);
    put(slot, branch, Cell::place(first, shape.size));
    return first;
  }

  [[gnu::noinline]] const char* read_record(const char* at, Input* input, const Shape& shape,
                                            size_t slot, uint32_t branch) {
    Reader in{at, input};
    if (!in.spend(shape.size) || !in.enter()) return in.at;
    slot = open_record(shape, slot, branch);
    for (const Shape* field : std::span(shape.parts, shape.size)) read(in, field, slot++);
    in.leave();
    return in.at;
  }

  TENET_AVRO_INLINE void fill_default(Reader& in, const Move& move, size_t slot) {
    // Most defaults are null, false, zero or empty, in a first branch if any: all the same cell.
    if (move.default_bytes.size() == 1 && move.default_bytes[0] == 0 &&
        move.reader->branch(0).type <= Type::map)
      return put(slot, 0, 0);
    const uintptr_t origin = std::exchange(origin_, default_origin_);
    read_default(in, move, [&](Reader& from) TENET_AVRO_INLINE { read(from, move.reader, slot); });
    origin_ = origin;
  }

  [[gnu::noinline]] const char* resolve_record(const char* at, Input* input, const Move& move,
                                               size_t slot, uint32_t branch) {
    Reader in{at, input};
    FieldCursor cursor{move};
    if (!in.spend(move.fields.size()) || !cursor.begin(in)) return in.at;
    slot = open_record(*move.reader, slot, branch);
    for (const FieldMove& field : move.fields) {
      if (field.direct) [[likely]] {
        read(in, field.reader, slot++);
      } else if (field.move->action == Action::default_value) {
        fill_default(in, *field.move, slot++);
      } else {
        cursor.seek(in, field);
        in.at = field.move->action == Action::record
                    ? resolve_record(in.at, in.input, *field.move, slot++, 0)
                    : resolve(in.at, in.input, field.move, slot++);
      }
    }
    cursor.end(in);
    return in.at;
  }

  // Items are adjacent, so a further block may have to move those before it.
  template <class ReadItem>
  TENET_AVRO_INLINE const char* read_blocks(const char* at, Input* input, const Shape& shape,
                                            bool items_take_bytes, size_t slot, uint32_t branch,
                                            ReadItem read_item) {
    Reader in{at, input};
    if (!in.enter()) return in.at;
    const bool has_keys = shape.type == Type::map;
    size_t first = 0;
    size_t size = 0;
    size_t capacity = 0;
    while (const size_t count = in.read_count(items_take_bytes)) {
      const size_t end = size + count * shape.cells_per_part();
      if (end > capacity) {
        capacity = std::max(end, 2 * capacity);
        const size_t old_first = std::exchange(first, cells_.extend(capacity));
        if (size != 0) std::copy_n(&cells_.items[old_first], size, &cells_.items[first]);
      }
      while (size < end) {
        if (has_keys) put(first + size++, 0, place_of(in.read_sized()));
        read_item(in, first + size++);
      }
    }
    put(slot, branch, Cell::place(first, has_keys ? size / 2 : size));
    in.leave();
    return in.at;
  }

  // The longest arrays are of numbers, which get loops of their own.
  [[gnu::noinline]] const char* read_items(const char* at, Input* input, const Shape& shape,
                                           size_t slot, uint32_t branch) {
    Reader in{at, input};
    const Shape* const element = &shape.element();
    const auto of_numbers = [&](auto number) TENET_AVRO_INLINE {
      return read_blocks(in.at, in.input, shape, true, slot, branch,
                         [&](Reader& from, size_t item) TENET_AVRO_INLINE {
                           put(item, 0, static_cast<uint64_t>(number(from)));
                         });
    };
    switch (element->type) {
      case Type::int64:
        return of_numbers([](Reader& from) TENET_AVRO_INLINE { return from.read_long(); });
      case Type::float32:
        return of_numbers([](Reader& from) TENET_AVRO_INLINE { return from.read_raw<uint32_t>(); });
      case Type::float64:
        return of_numbers([](Reader& from) TENET_AVRO_INLINE { return from.read_raw<uint64_t>(); });
      default:
        return read_blocks(
            in.at, in.input, shape, element->takes_bytes || shape.type == Type::map, slot, branch,
            [&](Reader& from, size_t item) TENET_AVRO_INLINE { read(from, element, item); });
    }
  }

  Pool<Cell>& cells_;
  uintptr_t origin_;
  uintptr_t default_origin_;
};

}  // namespace

Reader decode_value(Input& input, const Program* program, Value& value) {
  // A gibibyte of cells. Places are 32-bit numbers.
  constexpr int64_t most_values = 1 << 26;
  constexpr size_t most_bytes = size_t{1} << 31;
  input.values_left = std::min(input.values_left, most_values);

  Storage& storage = ValueAccess::storage(value);
  ValueAccess::error(value).reset();
  storage.cells.clear();
  storage.text.clear();
  storage.cells.extend(1);
  const std::string_view defaults =
      program == nullptr ? std::string_view() : program->plan.default_table;
  CellReader reader(storage, input.begin, defaults.size(), defaults.data());
  Reader in{input.begin, &input};
  if (program == nullptr) {
    reader.read(in, &ValueAccess::shape(value), 0);
  } else {
    in.at = reader.resolve(in.at, in.input, &program->root(), 0);
  }

  const auto used = static_cast<size_t>(in.at - input.begin);
  if (used > most_bytes) in.fail_next(Flaw::too_large);
  if (in.failed()) {
    value.reset();
    return in;
  }
  storage.text.extend(defaults.size() + used);
  char* const text = storage.text.items.data();
  if (used != 0) std::memcpy(text + defaults.size(), input.begin, used);
  if (!defaults.empty()) std::memcpy(text, defaults.data(), defaults.size());
  return in;
}

Cell decode_cell(std::string_view bytes, const Shape& shape, Storage& storage, size_t offset) {
  Input input(bytes);
  Reader in{input.begin, &input};
  const size_t slot = storage.cells.extend(1);
  CellReader(storage, input.begin, offset).read(in, &shape, slot);
  return in.failed() ? Cell() : storage.cells.items[slot];
}

}  // namespace tenet::avro::detail
