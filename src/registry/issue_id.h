// The one place where content gets its ID. An ID never changes meaning.
#pragma once

#include "registry/transaction.h"

namespace tenet::registry {

// The schema that the subject's context already has for this content, or a new one: under
// `imported_id`, or else under an ID above every one that the context has ever issued.
Result<Ref<Schema>> schema_for(Transaction& txn, const SubjectName& subject,
                               const Candidate& candidate, std::optional<int32_t> imported_id);

}  // namespace tenet::registry
