#include "avro/codec/skip.h"

#include <tenet/avro/detail/move.h>

namespace tenet::avro::detail {
namespace {

// For each reordered record being read: where its fields start, and where it ends.
thread_local std::vector<const char*> field_starts;

Reader skip_parts(Reader in, const Shape& shape);

TENET_AVRO_INLINE inline void skip_value(Reader& in, const Shape* shape) {
  if (shape->type == Type::union_) {
    const size_t branch = in.read_index(shape->size, Flaw::bad_branch);
    if (in.failed()) return;
    shape = shape->parts[branch];
  }
  switch (shape->type) {
    case Type::null: break;
    case Type::boolean: in.read_bool(); break;
    case Type::int32: in.read_int(); break;
    case Type::int64: in.read_long(); break;
    case Type::float32: in.read_raw<float>(); break;
    case Type::float64: in.read_raw<double>(); break;
    case Type::bytes:
    case Type::string: in.read_sized(); break;
    case Type::fixed: in.read_fixed(shape->size); break;
    case Type::enumeration: in.read_index(shape->size, Flaw::bad_symbol); break;
    default: in = skip_parts(in, *shape);
  }
}

Reader skip_parts(Reader in, const Shape& shape) {
  if (!shape.takes_bytes || !in.enter()) return in;
  if (shape.type == Type::record) {
    if (!in.spend(shape.empty_fields)) return in;
    for (const Shape* field : std::span(shape.parts, shape.size)) skip_value(in, field);
  } else {
    const bool has_keys = shape.type == Type::map;
    const bool takes_bytes = has_keys || shape.element().takes_bytes;
    while (size_t count = in.read_count(takes_bytes)) {
      for (; takes_bytes && count > 0 && !in.failed(); --count) {
        if (has_keys) in.read_sized();
        in = skip(in, shape.element());
      }
    }
  }
  in.leave();
  return in;
}

}  // namespace

Reader skip(Reader in, const Shape& shape) {
  skip_value(in, &shape);
  return in;
}

Reader FieldCursor::note_starts(Reader in) {
  std::vector<const char*>& starts = field_starts;
  const Shape& writer = *record.writer;
  base = starts.size();
  in.spend(writer.empty_fields);
  for (const Shape* field : std::span(writer.parts, writer.size)) {
    starts.push_back(in.at);
    skip_value(in, field);
  }
  starts.push_back(in.at);
  return in;
}

Reader FieldCursor::go_to(Reader in, size_t from, size_t to) const {
  if (!record.in_order) return {field_starts[base + to], in.input};
  if (!in.spend(to - from)) return in;
  for (; from < to; ++from) skip_value(in, record.writer->parts[from]);
  return in;
}

Reader FieldCursor::go_to_end(Reader in) const {
  in = go_to(in, record.index, record.writer->size);
  if (!record.in_order) field_starts.resize(base);
  return in;
}

}  // namespace tenet::avro::detail
