// One schema file: its format, and the names by which it is tied to other files.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "base/failure.h"
#include "format/format.h"

namespace tenet::cli {

// Something that a schema uses and does not define.
struct Need {
  std::string name;  // An Avro type's full name, the address in a `$ref`, or an import path.
  // What else may stand for it: the Avro name as written, or the address resolved against `$id`.
  std::string other_name;

  auto operator<=>(const Need&) const = default;
};

struct Names {
  std::string own;                 // The full name or `$id` of the whole schema, if it has one.
  std::vector<std::string> inner;  // Those of the types or resources inside it.
  std::vector<Need> needs;         // Each once, in the order of first use.
};

struct SchemaFile {
  Format format = Format::avro;
  std::string text;
  Names names;
  bool is_other_json = false;  // Nothing in it suggests a schema.
};

// Whether it ends in .avsc, .json, .jsonschema or .proto, in any case.
bool has_schema_extension(std::string_view path);
// Absent if the extension is another, or is .json, which Avro schemas have too.
std::optional<Format> format_by_extension(std::string_view path);

// Checks only the syntax, and an error does not name the file. Without `format`, the extension
// decides, or else the content.
Result<SchemaFile> parse_schema_file(std::string_view path, std::string text,
                                     std::optional<Format> format);

}  // namespace tenet::cli
