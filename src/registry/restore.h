// Undoing a soft deletion.
#pragma once

#include "registry/transaction.h"

namespace tenet::registry {

struct Restoration {
  SubjectName subject;
  std::optional<int32_t> number;  // Otherwise every soft-deleted version.
  bool force = false;             // Skip the compatibility checks.
};

// A version comes back with its number, ID, name and state. It must fit between the versions that
// are live, as if they had been registered in order. Returns the numbers restored.
Result<std::vector<int32_t>> restore(Transaction& txn, const Restoration& request);

}  // namespace tenet::registry
