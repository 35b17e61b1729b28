#include "protobuf/protobuf.h"

#include <algorithm>

#include "base/text.h"
#include "protobuf/base64.h"
#include "protobuf/built_in.h"
#include "protobuf/cursor.h"
#include "protobuf/descriptor_reader.h"
#include "protobuf/descriptor_writer.h"
#include "protobuf/normalize.h"
#include "protobuf/printer.h"
#include "protobuf/text_reader.h"

namespace tenet::protobuf {
namespace {

// The text itself, or that of the descriptor it encodes. No .proto file is also base64.
Result<std::string> proto_text(std::string_view source, const Limits& limits) {
  if (source.size() > limits.schema_bytes) return text_too_long(limits);
  std::string text(without_byte_order_mark(source));
  if (const auto bytes = decode_base64(trim(text)); bytes && !bytes->empty()) {
    TENET_ASSIGN(const File file, read_descriptor(*bytes, limits));
    TENET_ASSIGN(text, print(file, limits));
  }
  // With CR alone for line ends, the first `//` would hide the rest of the file.
  if (text.find('\n') == std::string::npos) std::ranges::replace(text, '\r', '\n');
  if (!is_valid_utf8(text)) {
    return fail(Code::invalid_schema, "Invalid Protobuf schema: its text is not UTF-8");
  }
  return text;
}

Result<File> read_import(const Import& import, const Limits& limits) {
  Result<File> file = proto_text(import.text, limits).and_then([&](const std::string& text) {
    return read_text(text, limits);
  });
  if (file) return file;
  return fail(Code::invalid_schema, "In the reference '{}': {}", excerpt(import.reference.name),
              file.error().message);
}

Result<Schema> assemble(std::string_view text, std::span<const Import> imports,
                        const ParseOptions& options, Offsets offsets) {
  auto program = std::make_shared<Program>();
  program->limits = options.limits;
  program->built_in = &built_in_files();
  TENET_ASSIGN(File own, read_text(text, options.limits, offsets));
  for (const Import& import : imports) {
    TENET_ASSIGN(File file, read_import(import, options.limits));
    program->units.push_back({import.reference.name, std::move(file)});
  }
  program->units.push_back({"", std::move(own)});

  TENET_ASSIGN(const TypeName* unresolved, link(*program));
  if (options.strict && unresolved != nullptr) {
    if (offsets == Offsets::skip) return assemble(text, imports, options, Offsets::record);
    return error_at(text, unresolved->offset, undefined_type(*unresolved));
  }
  TENET_ASSIGN(program->canonical_text, print(program->file(), options.limits));
  if (options.strict && options.validate_fields) TENET_TRY(check_descriptors(*program));
  return Schema(std::move(program));
}

size_t bytes_of(const Value& value) {
  size_t bytes = sizeof(Value) + value.text.size();
  for (const Value& item : value.items) bytes += bytes_of(item);
  return bytes;
}

// Of anything with a name and options. Vectors have spare room, hence the half more.
template <class Declaration>
size_t own_bytes(const Declaration& declaration) {
  size_t bytes = sizeof(Declaration) * 3 / 2 + declaration.name.size();
  for (const Option& option : declaration.options) bytes += sizeof(Option) + bytes_of(option.value);
  return bytes;
}

size_t bytes_of(const Scope& scope) {
  size_t bytes = 0;
  const auto add_field = [&](const Field& f) { bytes += own_bytes(f) + f.type.text.size(); };
  for (const Message& message : scope.messages) {
    bytes += own_bytes(message) + bytes_of(message);
    for_each_field(message, add_field);
    for (const auto* statements : {&message.reserved, &message.extensions}) {
      for (const Ranges& ranges : *statements) bytes += ranges.items.size() * sizeof(Range);
    }
  }
  for (const Extend& block : scope.extends) std::ranges::for_each(block.fields, add_field);
  for (const Enum& type : scope.enums) {
    bytes += own_bytes(type);
    for (const Constant& constant : type.constants) bytes += own_bytes(constant);
  }
  return bytes;
}

}  // namespace

Result<Schema> parse(const Source& source, const ParseOptions& options) {
  TENET_ASSIGN(const std::string text, proto_text(source.text, options.limits));
  return assemble(text, source.imports, options, Offsets::skip);
}

std::string canonical_text(const Schema& schema) { return schema.program().canonical_text; }

Result<std::string> normalized_text(const Schema& schema) {
  TENET_ASSIGN(const File file, normalized(schema.program()));
  return print(file, schema.program().limits);
}

Result<std::string> formatted_text(const Schema& schema, std::string_view format) {
  const Program& program = schema.program();
  if (equals_ignoring_case(format, "serialized")) return serialized(program);
  if (equals_ignoring_case(format, "ignore_extensions")) {
    return print(without_extensions(program.file()), program.limits);
  }
  return program.canonical_text;
}

bool equivalent(const Schema& a, const Schema& b) {
  return a.program().canonical_text == b.program().canonical_text;
}

bool has_top_level_field(const Schema& schema, std::string_view name) {
  return std::ranges::any_of(
      schema.program().record_unit().file.messages, [&](const Message& type) {
        return std::ranges::find(type.fields, name, &Field::name) != type.fields.end();
      });
}

size_t memory_bytes(const Schema& schema) {
  const Program& program = schema.program();
  // The text counts twice, to stand for the rarer declarations too.
  size_t bytes = sizeof(Program) + 2 * program.canonical_text.size();
  for (const Unit& unit : program.units) bytes += sizeof(Unit) + bytes_of(unit.file);
  for (const auto& entry : program.types) bytes += 2 * sizeof(entry) + entry.first.size();
  return bytes;
}

}  // namespace tenet::protobuf
