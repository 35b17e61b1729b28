// Many small requests, a few at a time, under a progress bar.
#pragma once

#include <functional>

#include "base/failure.h"

namespace tenet::cli {

// Calls `work` with each number below `count`, on a few threads, until one fails.
Status in_parallel(std::string label, size_t count, const std::function<Status(size_t)>& work);

}  // namespace tenet::cli
