// From the writer's binary to the reader's.
#include "avro/codec/transcode.h"

#include "avro/codec/skip.h"

namespace tenet::avro::detail {
namespace {

void write_record(Reader& in, const Move& move, Writer& out) {
  FieldCursor cursor{move};
  if (!in.spend(move.fields.size()) || !cursor.begin(in)) return;
  for (const FieldMove& field : move.fields) {
    cursor.seek(in, field);
    write_resolved(in, *field.move, out);
  }
  cursor.end(in);
}

void write_items(Reader& in, const Move& move, Writer& out) {
  if (!in.enter()) return;
  while (size_t count = in.read_count(move.items_take_bytes)) {
    for (out.write_count(count); count > 0 && !in.failed(); --count) {
      if (move.action == Action::map) out.write_sized(in.read_sized());
      write_resolved(in, *move.next, out);
    }
  }
  out.write_count(0);
  in.leave();
}

}  // namespace

void write_resolved(Reader& in, const Move& move, Writer& out) {
  const Move* const chosen = choose(in, &move);
  if (chosen == nullptr) return;
  switch (chosen->action) {
    case Action::record: return write_record(in, *chosen, out);
    case Action::array:
    case Action::map: return write_items(in, *chosen, out);
    case Action::enumeration: return out.write_count(read_symbol(in, *chosen));
    case Action::default_value: return out.write_fixed(chosen->default_bytes);
    case Action::reader_branch:
      out.write_count(chosen->index);
      return write_resolved(in, *chosen->next, out);
    case Action::promote:
      if (chosen->reader->type == Type::float32)
        return out.write_raw(read_promoted<float>(in, *chosen));
      return out.write_raw(read_promoted<double>(in, *chosen));
    default: {
      const char* const start = in.at;
      in.at = skip(in.at, in.input, *chosen->writer);
      if (!in.failed()) out.write_fixed({start, in.at});
    }
  }
}

}  // namespace tenet::avro::detail
