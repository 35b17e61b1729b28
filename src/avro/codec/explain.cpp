#include "avro/codec/explain.h"

#include <algorithm>
#include <cctype>

#include <tenet/avro/binary.h>

#include "avro/codec/program.h"
#include "avro/codec/skip.h"
#include "base/text.h"

namespace tenet::avro::detail {
namespace {

// Given the bytes before a flaw, finds the path of the value in which they run out.
class Locator {
 public:
  // A `culprit` may take no bytes, so it is recognised by its type.
  Locator(std::string_view before, const Shape* culprit) : input_(before), culprit_(culprit) {}

  std::string path_in(const Shape& root) && { return passes(root) ? "" : std::move(path_); }

 private:
  bool passes(const Shape& shape) {
    if (&shape == culprit_ && in_.left() == 0) return false;
    if (shape.type == Type::union_) {
      const size_t branch = in_.read_index(shape.size, Flaw::bad_branch);
      return !in_.failed() && passes(*shape.parts[branch]);
    }
    if (!has_parts(shape.type) || !shape.takes_bytes) {
      in_.at = skip(in_.at, in_.input, shape);
      return !in_.failed();
    }
    if (!in_.enter() || !in_.spend(shape.empty_fields)) return false;
    const bool passed =
        shape.type == Type::record ? passes_parts(shape, 0, shape.size) : passes_blocks(shape);
    in_.leave();
    return passed;
  }

  // The items that a count promises may lie past the flaw, so `read_count` would stop too early.
  bool passes_blocks(const Shape& shape) {
    const bool takes_bytes = shape.type == Type::map || shape.element().takes_bytes;
    size_t first = 0;
    while (const uint64_t bits = in_.small_varint()) {
      if ((bits & 1) != 0) in_.small_varint();
      const size_t count = (bits >> 1) + (bits & 1);
      if (!passes_parts(shape, first, takes_bytes ? count : 1)) return false;
      first += count;
    }
    return !in_.failed();
  }

  bool passes_parts(const Shape& shape, size_t first, size_t count) {
    for (size_t i = first; i - first < count; ++i) {
      const std::string_view key = shape.type == Type::map ? in_.read_sized() : "";
      if (in_.failed()) return false;
      if (passes(shape.part(i))) continue;
      path_.insert(0, path_step(shape, i, key));
      return false;
    }
    return true;
  }

  Input input_;
  Reader in_{input_.begin, &input_};
  const Shape* culprit_;
  std::string path_;
};

std::string path_at(std::string_view bytes, size_t offset, const Schema& schema,
                    const Shape* culprit = nullptr) {
  if (offset > bytes.size()) return "";
  return Locator(bytes.substr(0, offset), culprit).path_in(*schema.layout().root);
}

std::optional<std::string_view> field_fault_text(Fault fault) {
  switch (fault) {
    case Fault::missing_default: return "is not in the writer's schema, and has no default";
    case Fault::unusable_default:
      return "is not in the writer's schema, and its default does not fit its type";
    case Fault::ambiguous_alias:
      return "matches several of the writer's fields through its aliases";
    case Fault::shared_alias: return "has an alias that another of the reader's fields matches too";
    default: return std::nullopt;
  }
}

Failure explain_unresolved(const Input& input, const Schema& writer, const Program& program) {
  const Move& move = *input.move;
  const Step& step = program.plan.steps[move.step];
  if (const auto text = field_fault_text(step.fault)) {
    return fail(Code::incompatible_schema, "Field '{}' of record '{}' {}",
                excerpt(move.reader->node->fields[step.index].name), excerpt(move.reader->name()),
                *text);
  }
  const std::string path =
      path_at({input.begin, input.end}, input.flaw_offset, writer, move.writer);
  std::string what = input.flaw_number >= 0
                         ? fmt::format("the reader's enum {} has no symbol '{}' and no default",
                                       describe(*move.reader),
                                       excerpt(move.writer->node->symbols[input.flaw_number]))
                         : fmt::format("the writer's {} cannot be read as {}",
                                       describe(*move.writer), describe(*move.reader));
  return data_error(path, std::move(what), Code::incompatible_schema);
}

}  // namespace

std::string path_step(const Shape& whole, size_t position, std::string_view key) {
  if (whole.type == Type::record) return "." + excerpt(whole.node->fields[position].name);
  if (whole.type == Type::array) return fmt::format("[{}]", position);
  std::string shown = excerpt(key, 40);
  const bool is_text = is_valid_utf8(shown);
  std::ranges::replace_if(
      shown, [&](unsigned char c) { return c < 0x20 || (c >= 0x80 && !is_text); }, '?');
  return fmt::format("[\"{}\"]", shown);
}

Failure data_error(std::string_view path, std::string what, Code code) {
  constexpr size_t path_bytes = 300;
  if (path.starts_with('.')) path.remove_prefix(1);
  if (!path.empty()) return fail(code, "Field '{}': {}", excerpt(path, path_bytes), what);
  what[0] = static_cast<char>(std::toupper(static_cast<unsigned char>(what[0])));
  return Failure(Error{code, std::move(what)});
}

std::string flaw_text(Flaw flaw, int64_t number) {
  switch (flaw) {
    case Flaw::truncated: return "the data ends too soon";
    case Flaw::long_varint: return "a number has more than 64 bits";
    case Flaw::int_range: return fmt::format("the number {} does not fit an int", number);
    case Flaw::bad_boolean: return fmt::format("the byte {} is not a boolean", number);
    case Flaw::bad_length:
      if (number < 0) return fmt::format("the length {} is negative", number);
      return fmt::format("the data ends too soon for a length of {}", number);
    case Flaw::bad_count: return fmt::format("the data ends too soon for a count of {}", number);
    case Flaw::bad_branch: return fmt::format("the union has no branch {}", number);
    case Flaw::bad_symbol: return fmt::format("the enum has no symbol {}", number);
    case Flaw::too_deep: return fmt::format("values nest more than {} deep", max_value_depth);
    case Flaw::too_many_values:
      return fmt::format(
          "too many values: the limit is {} that take no bytes, and {} more for each byte",
          free_values, values_per_byte);
    case Flaw::too_large: return "the value is too large";
    case Flaw::no_value: return "no value was set";
    case Flaw::bad_utf8: return "the text is not UTF-8";
    case Flaw::none:
    case Flaw::unresolved: break;
  }
  return "the data cannot be read";
}

Failure explain(const Input& input, const Schema& writer, const Program* program) {
  if (input.flaw == Flaw::unresolved) return explain_unresolved(input, writer, *program);
  return data_error(path_at({input.begin, input.end}, input.flaw_offset, writer),
                    flaw_text(input.flaw, input.flaw_number));
}

Failure explain(Output& output, const Schema& schema) {
  const std::string path =
      path_at(std::string_view(output.out).substr(output.start), output.flaw_offset, schema);
  output.out.resize(output.start);
  return data_error(path, flaw_text(output.flaw, output.flaw_number));
}

Failure trailing_bytes(size_t count) {
  return fail(Code::invalid_data, "The value is followed by {} more {}", count,
              count == 1 ? "byte" : "bytes");
}

}  // namespace tenet::avro::detail
