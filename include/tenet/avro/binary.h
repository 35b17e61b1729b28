// Avro's binary encoding, for generic values and generated structs. Encoding appends to `out`, and
// leaves it as it was on failure. Decoding reuses the record's memory; after a failure the record
// is valid but its content is not specified. An error names the path of the field, and is
// Code::invalid_data, or Code::incompatible_schema if the reader's schema cannot take the data.
#pragma once

#include <concepts>
#include <memory>
#include <string>
#include <string_view>

#include <tenet/avro/detail/struct_read.h>
#include <tenet/avro/detail/struct_write.h>
#include <tenet/avro/value.h>

namespace tenet::avro {

template <class T>
concept Record = Typed<T> || std::same_as<T, Value>;

// The schema of a generic value or of a generated type.
template <Record T>
const Schema& schema_for(const T& record) {
  if constexpr (Typed<T>) {
    return schema_for<T>();
  } else {
    return record.schema();
  }
}

namespace detail {
struct Program;
// Also takes back what was written.
[[gnu::cold]] tl::unexpected<Error> explain(Output& output, const Schema& schema);
[[gnu::cold]] tl::unexpected<Error> explain(const Input& input, const Schema& writer,
                                            const Program* program = nullptr);
[[gnu::cold]] tl::unexpected<Error> trailing_bytes(size_t count);

inline Status used_all(Result<size_t> used, std::string_view bytes) {
  if (!used) return tl::unexpected(std::move(used.error()));
  if (*used != bytes.size()) return trailing_bytes(bytes.size() - *used);
  return {};
}
}  // namespace detail

[[nodiscard]] Status encode(const Value& record, std::string& out);

template <Typed T>
[[nodiscard]] Status encode(const T& record, std::string& out) {
  detail::Output output(out);
  auto writer = detail::Writer::to(output);
  detail::write<Plain>(writer, record);
  writer.finish();
  if (output.flaw != detail::Flaw::none) return detail::explain(output, schema_for<T>());
  return {};
}

template <Record T>
[[nodiscard]] Result<std::string> encode(const T& record) {
  std::string out;
  return encode(record, out).map([&] { return std::move(out); });
}

// Decodes all of `bytes`, which were written with the record's own schema.
[[nodiscard]] Status decode(std::string_view bytes, Value& record);

template <Typed T>
[[nodiscard]] Status decode(std::string_view bytes, T& record) {
  detail::Input input(bytes);
  detail::Reader in{input.begin, &input};
  detail::read<Plain>(in, record);
  if (in.failed()) return detail::explain(input, schema_for<T>());
  return detail::used_all(bytes.size() - in.left(), bytes);
}

struct JsonOptions {
  enum class Unions {
    wrapped,      // The specification's: {"string":"hi"}.
    bare_at_top,  // The same, but a top-level union is printed bare, as by Kafka's console
                  // consumer.
    bare,         // "hi". On input, the first branch of the right kind is taken.
  };
  Unions unions = Unions::wrapped;
};

// Reads what was written with one schema as another. Make one for each pair and keep it: it is
// immutable, cheap to copy, and safe to share between threads.
//
// Each call reads one value from the start of `bytes`, and returns how many bytes that took.
class Decoder {
 public:
  // Reads with the writer's own schema.
  explicit Decoder(const Schema& schema);
  // Schemas that do not match give an error only for the data that shows it.
  static Result<Decoder> create(const Schema& writer, const Schema& reader);

  [[nodiscard]] const Schema& writer() const { return writer_; }
  [[nodiscard]] const Schema& reader() const { return reader_; }

  // The record takes the reader's schema.
  [[nodiscard]] Result<size_t> decode(std::string_view bytes, Value& record) const;

  // The reader must be `schema_for<T>()`.
  template <Typed T>
  [[nodiscard]] Result<size_t> decode(std::string_view bytes, T& record) const {
    if (reader_ != schema_for<T>()) [[unlikely]]
      return other_reader(schema_for<T>());
    detail::Input input(bytes);
    detail::Reader in{input.begin, &input};
    if (move_ == nullptr) {
      detail::read<Plain>(in, record);
    } else {
      in.at = detail::resolve<Plain>(in.at, in.input, move_, record);
    }
    if (in.failed()) [[unlikely]]
      return detail::explain(input, writer_, program_.get());
    return bytes.size() - in.left();
  }

  // Each appends the value in the reader's schema: as binary, or as one line of compact JSON.
  [[nodiscard]] Result<size_t> to_binary(std::string_view bytes, std::string& out) const;
  [[nodiscard]] Result<size_t> to_json(std::string_view bytes, std::string& out,
                                       const JsonOptions& options = {}) const;

 private:
  [[nodiscard]] tl::unexpected<Error> other_reader(const Schema& wanted) const;

  Schema writer_;
  Schema reader_;
  const detail::Shape* shape_;  // The reader's.
  // Both null if the writer's bytes are already the reader's.
  std::shared_ptr<const detail::Program> program_;
  const detail::Move* move_ = nullptr;
};

}  // namespace tenet::avro
