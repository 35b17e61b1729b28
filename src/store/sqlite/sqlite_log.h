// The store of a single node: one SQLite file, synced before any write is acknowledged.
#pragma once

#include <filesystem>
#include <memory>

#include "store/log.h"

namespace tenet::store {

// Creates the folder and the store if need be. Fails if another process has them.
Result<std::unique_ptr<Log>> open_sqlite_log(const std::filesystem::path& folder);

}  // namespace tenet::store
