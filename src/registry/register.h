// Adding a version to a subject.
#pragma once

#include "registry/lookup.h"

namespace tenet::registry {

struct RegisterOptions {
  bool normalize = false;
  bool force = false;  // Skip the compatibility check.
};

// Returns the new version, or the one that already holds this content.
Result<Match> register_schema(Transaction& txn, const SubjectName& subject,
                              const api::SchemaRequest& request, RegisterOptions options);

// Registers a copy of a version with other inline tags, metadata or rules.
Result<Match> retag_version(Transaction& txn, const VersionName& name,
                            const api::TagRequest& request);

}  // namespace tenet::registry
