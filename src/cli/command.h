// The commands of `tenet`, each in a file of its own.
#pragma once

#include <span>
#include <string_view>

#include <tenet/result.h>

namespace tenet::cli {

enum class Exit { done = 0, failed = 1, wrong_usage = 2 };

// What follows the command's name.
using Arguments = std::span<const char* const>;

struct Command {
  std::string_view name;
  std::string_view summary;
  Exit (*run)(Arguments);
};

// Runs the command that the first argument names, or lists them. `parent` is "tenet" or, for
// subcommands, "tenet topic".
Exit dispatch(std::string_view parent, std::string_view description,
              std::span<const Command> commands, Arguments arguments);

// Prints the error on standard error.
Exit report(const Error& error, Exit exit = Exit::failed);

// Reports a failure, as wrong usage if it is Code::invalid_setting.
Exit conclude(const Status& outcome);

Exit produce(Arguments arguments);
Exit consume(Arguments arguments);
Exit topic(Arguments arguments);
Exit validate(Arguments arguments);
Exit serve(Arguments arguments);
Exit info(Arguments arguments);
Exit certs(Arguments arguments);
Exit user(Arguments arguments);
Exit acl(Arguments arguments);

Exit cat(Arguments arguments);
Exit codegen(Arguments arguments);
Exit fingerprint(Arguments arguments);

}  // namespace tenet::cli
