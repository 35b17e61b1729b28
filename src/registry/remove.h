// Deleting versions, subjects and contexts.
#pragma once

#include "registry/find.h"
#include "registry/transaction.h"

namespace tenet::registry {

enum class Removal {
  soft,       // The version is hidden, but its ID still reads.
  permanent,  // Only of what was soft-deleted.
  outright,   // Both steps at once.
};

// These two return the numbers of the versions deleted.
Result<int32_t> delete_version(Transaction& txn, const VersionName& name, Removal removal);
Result<std::vector<int32_t>> delete_subject(Transaction& txn, const SubjectName& name,
                                            Removal removal);

// Adds the records that remove a version, and its annotation. Checks nothing.
void erase_version(Transaction& txn, const VersionName& name);
void erase_annotation(Transaction& txn, const VersionName& name);

Status delete_context(Transaction& txn, const SubjectName& context);

// `referrers` says whether soft-deleted ones count. Those in `except` never do.
Status require_unreferenced(const State& state, const VersionName& target, Deleted referrers,
                            const SubjectName* except = nullptr);

}  // namespace tenet::registry
