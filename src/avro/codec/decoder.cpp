#include <tenet/avro/json.h>

#include "avro/codec/cells.h"
#include "avro/codec/explain.h"
#include "avro/codec/program.h"
#include "avro/codec/skip.h"
#include "avro/codec/transcode.h"

namespace tenet::avro {

using detail::Input;
using detail::Program;
using detail::Reader;
using detail::Writer;

namespace {

Result<size_t> decode_into(std::string_view bytes, const Schema& writer, const Program* program,
                           Value& record) {
  Input input(bytes);
  const Reader in = decode_value(input, program, record);
  if (in.failed()) return explain(input, writer, program);
  return bytes.size() - in.left();
}

template <class Convert>
Result<size_t> transcode(std::string_view bytes, const Schema& writer, const Program* program,
                         std::string& out, Convert convert) {
  Input input(bytes);
  detail::Output output(out);
  output.max_bytes = detail::max_output_bytes(bytes.size());
  Reader from{input.begin, &input};
  Writer to = Writer::to(output);
  convert(from, to);
  if (!from.failed() && output.flaw == detail::Flaw::none) {
    to.finish();
    return bytes.size() - from.left();
  }
  out.resize(output.start);
  return from.failed() ? explain(input, writer, program)
                       : detail::data_error("", flaw_text(output.flaw));
}

Result<size_t> print_json(std::string_view bytes, const Schema& schema, const detail::Shape& root,
                          std::string& out, const JsonOptions& options) {
  return transcode(bytes, schema, nullptr, out,
                   [&](Reader& from, Writer& to) { write_json(from, root, to, options); });
}

}  // namespace

Status decode(std::string_view bytes, Value& record) {
  return detail::used_all(decode_into(bytes, record.schema(), nullptr, record), bytes);
}

Status binary_to_json(const Schema& schema, std::string_view bytes, std::string& out,
                      const JsonOptions& options) {
  const size_t start = out.size();
  Status status =
      detail::used_all(print_json(bytes, schema, *schema.layout().root, out, options), bytes);
  if (!status) out.resize(start);
  return status;
}

Decoder::Decoder(const Schema& schema)
    : writer_(schema), reader_(schema), shape_(schema.layout().root) {}

Result<Decoder> Decoder::create(const Schema& writer, const Schema& reader) {
  Decoder decoder(reader);
  decoder.writer_ = writer;
  if (writer == reader) return decoder;
  Budget budget(Limits().check_steps);
  TENET_ASSIGN(Plan plan, resolve(writer, reader, budget));
  auto program = std::make_shared<const Program>(std::move(plan), writer.layout(), reader.layout());
  if (program->root().action == detail::Action::same) return decoder;
  decoder.move_ = &program->root();
  decoder.program_ = std::move(program);
  return decoder;
}

Result<size_t> Decoder::decode(std::string_view bytes, Value& record) const {
  detail::ValueAccess::adopt(record, reader_, *shape_);
  return decode_into(bytes, writer_, program_.get(), record);
}

Result<size_t> Decoder::to_binary(std::string_view bytes, std::string& out) const {
  const detail::Move as_it_is{.writer = shape_};
  return transcode(bytes, writer_, program_.get(), out, [&](Reader& from, Writer& to) {
    write_resolved(from, move_ == nullptr ? as_it_is : *move_, to);
  });
}

Result<size_t> Decoder::to_json(std::string_view bytes, std::string& out,
                                const JsonOptions& options) const {
  if (move_ == nullptr) return print_json(bytes, reader_, *shape_, out, options);
  thread_local std::string resolved;
  resolved.clear();
  TENET_ASSIGN(const size_t used, to_binary(bytes, resolved));
  TENET_TRY(print_json(resolved, reader_, *shape_, out, options));
  return used;
}

Failure Decoder::other_reader(const Schema& wanted) const {
  return fail(Code::incompatible_schema,
              "The reader's schema ({}) is not the one that type {} was generated from",
              excerpt(reader_.name()), excerpt(wanted.name()));
}

}  // namespace tenet::avro
