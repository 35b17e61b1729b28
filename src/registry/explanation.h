// The registry's answers about schemas, explained. All of it is slow work, for a worker.
#pragma once

#include "explain/verdict.h"
#include "registry/compatibility.h"

namespace tenet::registry {

// For whatever may quote the schemas that this one refers to.
Status require_in_sight(const Transaction& txn, const Linked& schema);

// The verdict of `test_compatibility`, with examples, fixes and the changes from the latest
// version. The subject need not exist. The caller must be allowed to read it, and the references.
Result<explain::Report> explain_compatibility(Transaction& txn, const CompatibilityTest& test);

// These two fail if a schema refers to a subject that the caller may not read.
Result<const std::string*> field_tree(Transaction& txn, const Linked& schema);  // As JSON.
Result<std::vector<explain::Change>> changes_between(Transaction& txn, const Linked& before,
                                                     const Linked& after);

// What to put at the end of the refusal's message; see Facts::remark.
std::string remark_on_refusal(Transaction& txn, const Linked& schema, const Comparand& refuser,
                              const api::Config& config);
// A summary as it follows Confluent's own words.
std::string as_remark(const std::string& summary);

// Only for use inside a fact's `compute`.
Result<explain::Operand> operand_of(Facts& facts, const Linked& schema,
                                    std::optional<int32_t> version = {});

}  // namespace tenet::registry
