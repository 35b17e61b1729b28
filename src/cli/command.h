// The commands of `tenet`, each in a file of its own.
#pragma once

#include <span>
#include <string_view>

#include <tenet/result.h>

namespace tenet::cli {

enum class Exit { done = 0, failed = 1, wrong_usage = 2 };

// What follows the command's name.
using Arguments = std::span<const char* const>;

// Prints the error on standard error.
Exit report(const Error& error, Exit exit = Exit::failed);

Exit serve(Arguments arguments);

}  // namespace tenet::cli
