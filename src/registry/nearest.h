// Why a lookup found nothing.
#pragma once

#include "explain/report.h"
#include "registry/lookup.h"

namespace tenet::registry {

// Among the subject's versions, soft-deleted ones too, whose references the caller may read. It has
// no differences exactly when the lookup finds it. Only on a worker.
Result<explain::Nearest> nearest_version(Transaction& txn, const Lookup& lookup);

// What to put at the end of the miss's message; see Facts::remark.
std::string remark_on_miss(Transaction& txn, const Lookup& lookup);

}  // namespace tenet::registry
