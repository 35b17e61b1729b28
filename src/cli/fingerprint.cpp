#include <tenet/avro/schema.h>

#include "base/digest.h"
#include "base/hex.h"
#include "cli/command.h"
#include "cli/input.h"
#include "cli/options.h"
#include "cli/output.h"
#include "cli/table.h"
#include "json/writer.h"

namespace tenet::cli {
namespace {

Result<avro::Schema> last_schema(const std::vector<std::string>& paths) {
  std::vector<avro::Schema> schemas;
  for (const std::string& path : paths) {
    TENET_ASSIGN(const std::string text, read_text(path));
    const Result<avro::Schema> schema = avro::Schema::parse(text, schemas);
    if (!schema)
      return fail(schema.error().code, "{}: {}", input_name(path), schema.error().message);
    schemas.push_back(*schema);
  }
  return schemas.back();
}

Status print_fingerprints(const std::vector<std::string>& paths, const OutputStyle& style) {
  TENET_ASSIGN(const avro::Schema schema, last_schema(paths));
  const std::array<std::pair<std::string_view, std::string>, 4> rows = {{
      {"canonical", schema.canonical_form()},
      {"crc64", fmt::format("{:#018x}", schema.crc64())},
      {"md5", hex_of(bytes_of(schema.md5()))},
      {"sha256", hex_of(bytes_of(schema.sha256()))},
  }};
  std::string text;
  if (style.is_json()) {
    json::Writer object(text);
    object.begin_object();
    for (const auto& [name, value] : rows) object.key(name).string(value);
    object.end_object();
    text += '\n';
  } else {
    for (const auto& [name, value] : rows) text += fmt::format("{:<11}{}\n", name, value);
  }
  TENET_TRY(write_output(text));
  return {};
}

}  // namespace

Exit fingerprint(Arguments arguments) {
  std::vector<std::string> files;
  Options options("fingerprint",
                  "Print an Avro schema's Parsing Canonical Form and its fingerprints");
  options
      .add_repeated("files", "FILE", files,
                    "The schema (- for standard input), after any whose types it uses")
      .positional()
      .required();
  const OutputStyle style(options);
  options.add_example("tenet fingerprint stop.avsc trip.avsc");
  if (const auto exit = options.parse(arguments)) return *exit;
  return conclude(print_fingerprints(files, style));
}

}  // namespace tenet::cli
