#pragma once

#include "base/failure.h"

namespace tenet {

// Replaces the file in one step, with one that only its owner can read.
Status write_private_file(const std::string& path, std::string_view text);

}  // namespace tenet
