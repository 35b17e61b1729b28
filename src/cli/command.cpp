#include "cli/command.h"

#include <fmt/core.h>

namespace tenet::cli {

Exit report(const Error& error, Exit exit) {
  fmt::print(stderr, "tenet: {}\n", error.message);
  return exit;
}

}  // namespace tenet::cli
