// The tables of a store and their format version. docs/storage.md describes them.
#pragma once

#include "store/sqlite/database.h"

namespace tenet::store {

// A store is the registry, and a checkpoint a copy of a Kafka topic.
enum class Role { store, checkpoint };

// Creates the tables in an empty database. Refuses, without writing, one that this release does
// not understand or that has the other role.
Status prepare_layout(Database& database, Role role);

// Brings a store of an earlier format version to the present one, in one transaction. The tables
// that `load_state` reads are the same in every version, so a store is first loaded, and a damaged
// one is refused untouched.
Status upgrade_layout(Database& database);

}  // namespace tenet::store
