// The steps of a resolution plan, linked by pointers for decoders to follow. They decide nothing.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>
#include <utility>

#include <tenet/avro/detail/reader.h>

namespace tenet::avro::detail {

struct Shape;

enum class Action : uint8_t {
  same,  // The writer's bytes are already the reader's, all the way down.
  promote,
  enumeration,
  array,
  map,
  record,
  writer_union,
  reader_branch,
  default_value,
  fail,
};

struct FieldMove {
  const Move* move;
  const Shape* reader;
  bool direct;                 // Neither `seeks` nor needs resolving.
  bool seeks;                  // Its bytes do not come next.
  uint32_t next_writer_field;  // The one whose bytes do.
  uint32_t writer_field;
};

struct Move {
  Action action = Action::same;
  Type from = Type::null;
  bool items_take_bytes = true;  // Array.
  bool in_order = true;          // Record.
  uint32_t index = 0;  // The reader's branch, or the first of the writer's fields left at the end.
  bool skips_last = false;
  uint32_t step = 0;  // In the plan.
  const Shape* writer = nullptr;
  const Shape* reader = nullptr;
  const Move* next = nullptr;
  std::span<const FieldMove> fields;
  std::span<const Move* const> branches;
  std::span<const uint32_t> symbols;
  std::string_view default_bytes;
};

[[gnu::cold]] const char* fail_to_resolve(const char* at, Input* input, const Move& move,
                                          int64_t symbol = -1);

// Passes a union of the writer's. Null means that the value cannot be read.
TENET_AVRO_INLINE inline const Move* choose(Reader& in, const Move* move) {
  if (move->action == Action::writer_union) {
    const size_t branch = in.read_index(move->branches.size(), Flaw::bad_branch);
    if (in.failed()) return nullptr;
    move = move->branches[branch];
  }
  if (move->action != Action::fail) [[likely]]
    return move;
  in.at = fail_to_resolve(in.at, in.input, *move);
  return nullptr;
}

template <class Real>
TENET_AVRO_INLINE inline Real read_promoted(Reader& in, const Move& move) {
  if (move.from == Type::float32) return in.read_raw<float>();
  return static_cast<Real>(move.from == Type::int32 ? in.read_int() : in.read_long());
}

TENET_AVRO_INLINE inline uint32_t read_symbol(Reader& in, const Move& move) {
  const size_t symbol = in.read_index(move.symbols.size(), Flaw::bad_symbol);
  if (in.failed()) return 0;
  if (move.symbols[symbol] != UINT32_MAX) return move.symbols[symbol];
  in.at = fail_to_resolve(in.at, in.input, move, static_cast<int64_t>(symbol));
  return 0;
}

// Calls `read` with a Reader over the default's bytes.
template <class Read>
TENET_AVRO_INLINE inline void read_default(Reader& in, const Move& move, Read read) {
  Input& input = *in.input;
  const std::string_view bytes = move.default_bytes;
  const char* const end = std::exchange(input.end, bytes.data() + bytes.size());
  // NOLINTNEXTLINE(bugprone-suspicious-stringview-data-usage)
  Reader from{bytes.data(), &input};
  read(from);
  input.end = end;
}

// Walks a record in the reader's order: `begin`, then `seek` before each field, then `end`. If the
// orders differ, `begin` notes where each of the writer's fields starts, after `base`.
struct FieldCursor {
  const Move& record;
  size_t base = 0;

  TENET_AVRO_INLINE bool begin(Reader& in) {
    if (!in.enter()) return false;
    if (!record.in_order) in.at = note_starts(in.at, in.input);
    return true;
  }
  TENET_AVRO_INLINE void seek(Reader& in, const FieldMove& field) const {
    if (field.seeks) in.at = go_to(in.at, in.input, field.next_writer_field, field.writer_field);
  }
  TENET_AVRO_INLINE void end(Reader& in) const {
    if (record.skips_last) in.at = go_to_end(in.at, in.input);
    in.leave();
  }

  const char* note_starts(const char* at, Input* input);
  [[nodiscard]] const char* go_to(const char* at, Input* input, size_t from, size_t to) const;
  [[nodiscard]] const char* go_to_end(const char* at, Input* input) const;
};

}  // namespace tenet::avro::detail
