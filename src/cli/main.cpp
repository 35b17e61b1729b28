#include <array>

#include <fmt/core.h>

#include "cli/command.h"
#include "cli/schema_commands.h"
#include "cli/transfer_commands.h"
#include "server/version.h"

namespace tenet::cli {
namespace {

constexpr std::array commands = {
    Command{"serve", "Run the registry", serve},
    Command{"certs", "Fetch the CA that a registry's clients should trust", certs},
    Command{"info", "Show a registry's store, and each node's role and lag", info},
    Command{"login", "Save a registry's address and credentials", login},
    Command{"logout", "Forget them", logout},
    Command{"schema", "Add, list, show, deprecate and remove schemas", schema},
    Command{"search", "Find subjects by name, field or doc text", search},
    Command{"diff", "Compare two schema files, with no registry", diff},
    Command{"check", "Ask whether a schema file fits a subject", check},
    Command{"plan", "Show what a folder of schemas would change", plan},
    Command{"apply", "Register a folder of schemas, all or nothing", apply},
    Command{"config", "Show or set the compatibility level", config},
    Command{"mode", "Show or set whether schemas may be written", mode},
    Command{"audit", "Show or follow who changed what", audit},
    Command{"user", "Create, rotate and remove users", user},
    Command{"acl", "Add, list and remove the rules of who may do what", acl},
    Command{"produce", "Send lines of JSON to a Kafka topic", produce},
    Command{"consume", "Print a Kafka topic's records as lines of JSON", consume},
    Command{"topic", "Create, list and delete Kafka topics", topic},
    Command{"validate", "Check lines of JSON against a schema", validate},
    Command{"export", "Back up a registry to a file", export_registry},
    Command{"import", "Restore such a backup", import_registry},
    Command{"migrate", "Copy another registry into this one", migrate},
    Command{"cat", "Print an Avro container file as JSON lines", cat},
    Command{"codegen", "Generate C++ structs from Avro schemas", codegen},
    Command{"fingerprint", "Print an Avro schema's canonical form and fingerprints", fingerprint},
};

Exit run(Arguments arguments) {
  if (!arguments.empty() && std::string_view(arguments.front()) == "--version") {
    fmt::print("tenet {}\n", server::version());
    return Exit::done;
  }
  return dispatch("tenet", "Tenet, a schema registry for Apache Kafka", commands, arguments);
}

}  // namespace
}  // namespace tenet::cli

int main(int argc, char** argv) {
  return static_cast<int>(tenet::cli::run({argv + 1, argv + argc}));
}
