#include "cli/command.h"

#include <vector>

#include <fmt/core.h>

#include "cli/output.h"

namespace tenet::cli {

Exit dispatch(std::string_view parent, std::string_view description,
              std::span<const Command> commands, Arguments arguments) {
  const std::string_view name = arguments.empty() ? "" : arguments.front();
  for (const Command& command : commands) {
    if (command.name == name) return command.run(arguments.subspan(1));
  }
  if (name == "help" && arguments.size() > 1) {
    std::vector<const char*> asking(arguments.begin() + 1, arguments.end());
    asking.push_back("--help");
    return dispatch(parent, description, commands, asking);
  }
  const bool wants_help = name == "--help" || name == "-h" || name == "help";
  FILE* to = wants_help ? stdout : stderr;
  if (!wants_help && !name.empty())
    fmt::print(to, "{}: there is no command '{}'\n\n", parent, name);
  fmt::print(to, "{}\n\nUsage: {} COMMAND [OPTIONS]\n\nCommands:\n", description, parent);
  for (const Command& command : commands) {
    fmt::print(to, "  {:<14}{}\n", command.name, command.summary);
  }
  fmt::print(to, "\n`{} COMMAND --help` explains a command; `tenet --version` names the release.\n",
             parent);
  return wants_help ? Exit::done : Exit::wrong_usage;
}

Exit report(const Error& error, Exit exit) {
  print_error(error.message);
  return exit;
}

Exit conclude(const Status& outcome) {
  if (outcome) return Exit::done;
  const Error& error = outcome.error();
  return report(error, error.code == Code::invalid_setting ? Exit::wrong_usage : Exit::failed);
}

}  // namespace tenet::cli
