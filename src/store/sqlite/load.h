#pragma once

#include "registry/state.h"
#include "store/sqlite/database.h"

namespace tenet::store {

// Reads everything but the bodies.
Result<registry::State> load_state(Database& database);

}  // namespace tenet::store
