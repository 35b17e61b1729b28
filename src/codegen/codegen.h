// Turns Avro schemas into C++ headers. It prints only types, the schema's text and lists of
// members: the templates in <tenet/avro/binary.h> do the coding.
#pragma once

#include <filesystem>
#include <span>
#include <string>
#include <vector>

#include <tenet/avro/schema.h>

namespace tenet::codegen {

struct SchemaFile {
  std::string name;  // Without a folder: "trip.avsc".
  avro::Schema schema;
};

struct Header {
  std::string name;  // "trip.h".
  std::string text;
};

// One header for each file. A type belongs to the first file that has it. `outer_namespace`, such
// as "acme::v2", goes around Avro's namespaces; it may be empty.
Result<std::vector<Header>> generate(std::span<const SchemaFile> files,
                                     std::string_view outer_namespace);

// Reads the files, each of which may use the types of those before it, and writes their headers.
// A header that is already up to date is left untouched.
Status generate_files(std::span<const std::string> paths, const std::filesystem::path& folder,
                      std::string_view outer_namespace);

}  // namespace tenet::codegen
