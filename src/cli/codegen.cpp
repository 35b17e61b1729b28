#include "codegen/codegen.h"

#include "cli/command.h"
#include "cli/options.h"

namespace tenet::cli {

Exit codegen(Arguments arguments) {
  std::vector<std::string> files;
  std::string folder = ".";
  std::string outer_namespace;
  Options options("codegen", "Write a C++ header of plain structs for each Avro schema");
  options.add_repeated("files", "FILE", files, "Schemas; each may use the types of those before it")
      .positional()
      .required();
  options.add_text("output-dir", "DIR", folder, "Where the headers go: trip.avsc becomes trip.h")
      .also("o");
  options.add_text("namespace", "NAME", outer_namespace, "A C++ namespace to put around Avro's");
  options.add_example("tenet codegen stop.avsc trip.avsc --output-dir generated");
  if (const auto exit = options.parse(arguments)) return *exit;
  return conclude(::tenet::codegen::generate_files(files, folder, outer_namespace));
}

}  // namespace tenet::cli
