#include <array>

#include <fmt/core.h>

#include "cli/command.h"
#include "server/version.h"

namespace tenet::cli {
namespace {

constexpr std::array commands = {
    Command{"serve", "Run the registry", serve},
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
