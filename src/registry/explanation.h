// The registry's answers about schemas, explained. All of it is slow work, for a worker.
#pragma once

#include "explain/report.h"
#include "registry/compatibility.h"

namespace tenet::registry {

// The verdict of `test_compatibility`, with examples, fixes and the changes from the latest
// version. The subject need not exist. The caller must be allowed to read it, and the references.
Result<explain::Report> explain_compatibility(Transaction& txn, const CompatibilityTest& test);

}  // namespace tenet::registry
