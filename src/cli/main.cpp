#include <array>

#include <fmt/core.h>

#include "cli/command.h"
#include "server/version.h"

namespace tenet::cli {
namespace {

struct Command {
  std::string_view name;
  std::string_view summary;
  Exit (*run)(Arguments);
};

constexpr std::array commands = {
    Command{"serve", "Run the registry", serve},
};

void print_help(FILE* to) {
  fmt::print(to, "Tenet, a schema registry for Apache Kafka\n\n");
  fmt::print(to, "Usage: tenet COMMAND [OPTIONS]\n\nCommands:\n");
  for (const Command& command : commands) {
    fmt::print(to, "  {:<12}{}\n", command.name, command.summary);
  }
  fmt::print(to,
             "\n`tenet COMMAND --help` explains a command; `tenet --version` names the release.\n");
}

Exit run(Arguments arguments) {
  const std::string_view name = arguments.empty() ? "" : arguments.front();
  for (const Command& command : commands) {
    if (command.name == name) return command.run(arguments.subspan(1));
  }
  if (name == "--version") {
    fmt::print("tenet {}\n", server::version());
    return Exit::done;
  }
  if (name == "--help" || name == "-h" || name == "help") {
    print_help(stdout);
    return Exit::done;
  }
  if (!name.empty()) fmt::print(stderr, "tenet: there is no command '{}'\n\n", name);
  print_help(stderr);
  return Exit::wrong_usage;
}

}  // namespace
}  // namespace tenet::cli

int main(int argc, char** argv) {
  return static_cast<int>(tenet::cli::run({argv + 1, argv + argc}));
}
