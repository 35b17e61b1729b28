// Adding a version to a subject.
#pragma once

#include "registry/lookup.h"

namespace tenet::registry {

struct RegisterOptions {
  bool normalize = false;
  bool force = false;                          // Skip the compatibility check.
  const api::AnnotationEdit* notes = nullptr;  // A name and comment for a new version.
  bool keeps_naming = false;  // The notes must give a name if the latest version has one.
};

// Returns the new version, which needs Alter; or the one that already holds this content, unless
// that is disabled.
Result<Match> register_schema(Transaction& txn, const SubjectName& subject,
                              const api::SchemaRequest& request, RegisterOptions options);

// Registers a copy of a version with other inline tags, metadata or rules.
Result<Match> retag_version(Transaction& txn, const VersionName& name,
                            const api::TagRequest& request);

}  // namespace tenet::registry
