#include <iostream>

#include <tenet/avro/container.h>

#include "cli/command.h"
#include "cli/options.h"
#include "cli/output.h"

namespace tenet::cli {
namespace {

struct CatRequest {
  std::vector<std::string> files;
  std::string reader_schema;
  bool schema_only = false;
  bool bare_unions = false;
  avro::ReadOptions limits;
};

// False if nobody reads the output any more.
Result<bool> flush(std::string& lines) {
  TENET_ASSIGN(const size_t written, write_output(lines));
  const bool wrote_all = written == lines.size();
  lines.clear();
  return wrote_all;
}

Result<bool> print_records(avro::ContainerReader& file, const std::string& path,
                           const avro::JsonOptions& json) {
  constexpr size_t batch_bytes = 64 << 10;
  for (std::string lines;;) {
    const Result<bool> found = file.next_json(lines, json);
    const bool is_last = !found || !*found;
    if (!is_last) lines += '\n';
    if (!is_last && lines.size() < batch_bytes) continue;
    TENET_ASSIGN(const bool has_reader, flush(lines));
    if (!found) return fail(found.error().code, "{}: {}", path, found.error().message);
    if (is_last || !has_reader) return has_reader;
  }
}

Status print_files(const CatRequest& request) {
  using Unions = avro::JsonOptions::Unions;
  std::optional<avro::Schema> reader;
  if (!request.reader_schema.empty()) {
    TENET_ASSIGN(reader, avro::Schema::load(request.reader_schema));
  }
  for (const std::string& path : request.files) {
    TENET_ASSIGN(avro::ContainerReader file,
                 path == "-" ? avro::ContainerReader::open(std::cin, request.limits)
                             : avro::ContainerReader::open(path, request.limits));
    if (request.schema_only) {
      TENET_TRY(write_output(file.schema().text() + '\n'));
      continue;
    }
    if (reader) TENET_TRY(file.read_as(*reader));
    TENET_ASSIGN(const bool has_reader,
                 print_records(file, path, {request.bare_unions ? Unions::bare : Unions::wrapped}));
    if (!has_reader) break;
  }
  return {};
}

}  // namespace

Exit cat(Arguments arguments) {
  CatRequest request;
  Options options("cat", "Print the records of Avro container files, one line of JSON each");
  options.add_repeated("files", "FILE", request.files, "Container files (- for standard input)")
      .positional()
      .required();
  options.add_text("reader-schema", "FILE", request.reader_schema,
                   "Resolve the records to this schema");
  options.add_switch("bare-unions", request.bare_unions,
                     R"(Print "hi" in place of {"string":"hi"})");
  options.add_switch("print-schema", request.schema_only,
                     "Print the file's schema in place of its records");
  options.add_number("max-block-bytes", request.limits.max_block_bytes, size_t{1} << 31,
                     "Refuse a block that is larger, stored or decompressed");
  options.add_example("tenet cat trips.avro --bare-unions | jq .note");
  if (const auto exit = options.parse(arguments)) return *exit;
  return conclude(print_files(request));
}

}  // namespace tenet::cli
