// Following references: from a schema to everything it needs in order to be parsed.
#pragma once

#include "registry/find.h"
#include "registry/transaction.h"

namespace tenet::registry {

Result<Linked> link(Transaction& txn, const Schema& schema);

// Content from a request, made canonical.
struct Submission {
  const Candidate* candidate = nullptr;
  Linked linked;
  std::optional<Error> deleted_target;
  std::optional<Error> disabled_target;

  // Whether it may become a new schema, rather than just be looked up or imported.
  [[nodiscard]] Status require_sound(const api::Config& config) const;
};

// References to version -1 become ones to the latest. The caller must be allowed to read every
// subject that they lead to.
Result<Submission> submit(Transaction& txn, const SubjectName& subject, api::Attributes attributes,
                          std::string_view text, CandidateOptions options);

}  // namespace tenet::registry
