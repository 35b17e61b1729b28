#include "avro/codec/skip.h"

#include <tenet/avro/detail/move.h>

namespace tenet::avro::detail {
namespace {

// For each reordered record being read: where its fields start, and where it ends.
thread_local std::vector<const char*> field_starts;

const char* skip_parts(const char* at, Input* input, const Shape& shape);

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
    default: in.at = skip_parts(in.at, in.input, *shape);
  }
}

const char* skip_parts(const char* at, Input* input, const Shape& shape) {
  Reader in{at, input};
  if (!shape.takes_bytes || !in.enter()) return in.at;
  if (shape.type == Type::record) {
    if (!in.spend(shape.empty_fields)) return in.at;
    for (const Shape* field : std::span(shape.parts, shape.size)) skip_value(in, field);
  } else {
    const bool has_keys = shape.type == Type::map;
    const bool takes_bytes = has_keys || shape.element().takes_bytes;
    while (size_t count = in.read_count(takes_bytes)) {
      for (; takes_bytes && count > 0 && !in.failed(); --count) {
        if (has_keys) in.read_sized();
        in.at = skip(in.at, in.input, shape.element());
      }
    }
  }
  in.leave();
  return in.at;
}

}  // namespace

const char* skip(const char* at, Input* input, const Shape& shape) {
  Reader in{at, input};
  skip_value(in, &shape);
  return in.at;
}

const char* FieldCursor::note_starts(const char* at, Input* input) {
  Reader in{at, input};
  std::vector<const char*>& starts = field_starts;
  const Shape& writer = *record.writer;
  base = starts.size();
  in.spend(writer.empty_fields);
  for (const Shape* field : std::span(writer.parts, writer.size)) {
    starts.push_back(in.at);
    skip_value(in, field);
  }
  starts.push_back(in.at);
  return in.at;
}

const char* FieldCursor::go_to(const char* at, Input* input, size_t from, size_t to) const {
  Reader in{at, input};
  if (!record.in_order) return field_starts[base + to];
  if (!in.spend(to - from)) return in.at;
  for (; from < to; ++from) skip_value(in, record.writer->parts[from]);
  return in.at;
}

const char* FieldCursor::go_to_end(const char* at, Input* input) const {
  at = go_to(at, input, record.index, record.writer->size);
  if (!record.in_order) field_starts.resize(base);
  return at;
}

}  // namespace tenet::avro::detail
