#pragma once

#include <string>

#include "base/failure.h"

namespace tenet::server {

// A file of keys or certificates, of at most 4 MiB. It never waits for a writer.
Result<std::string> read_small_file(const std::string& path);

}  // namespace tenet::server
