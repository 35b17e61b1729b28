// Ending a long-running command cleanly: by Ctrl-C, or when nobody reads its output any more.
#pragma once

#include <string_view>

#include "base/failure.h"

namespace tenet::cli {

// From now on SIGINT and SIGTERM only set `interrupted`; a second one ends the program. A
// closed pipe or socket becomes an error to handle.
void catch_interrupts();
bool interrupted();

// Writes to standard output, and returns how much of `bytes` went out. That is less than all only
// after an interrupt, or if the reader has closed the pipe.
Result<size_t> write_output(std::string_view bytes);

// Whether standard output is a pipe that has lost its reader.
bool output_is_closed();

// These print one line on standard error. Safe on any thread.
void print_error(std::string_view message);
void warn(std::string_view message);

}  // namespace tenet::cli
