// The tables of a store and their format version. docs/storage.md describes them.
#pragma once

#include "store/sqlite/database.h"

namespace tenet::store {

// Creates the tables in an empty database. Refuses, without writing, one that this release does
// not understand.
Status prepare_layout(Database& database);

}  // namespace tenet::store
