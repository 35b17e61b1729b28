// Deleting versions, subjects and contexts.
#pragma once

#include "registry/find.h"
#include "registry/transaction.h"

namespace tenet::registry {

// A soft-deleted version is hidden, but its ID still reads. Only such a one can go permanently.
enum class Removal { soft, permanent };

// These two return the numbers of the versions deleted.
Result<int32_t> delete_version(Transaction& txn, const VersionName& name, Removal removal);
Result<std::vector<int32_t>> delete_subject(Transaction& txn, const SubjectName& name,
                                            Removal removal);

Status delete_context(Transaction& txn, const SubjectName& context);

// `referrers` says whether soft-deleted ones count. Those in `except` never do.
Status require_unreferenced(const State& state, const VersionName& target, Deleted referrers,
                            const SubjectName* except = nullptr);

}  // namespace tenet::registry
