// The version that answers a client's request, given what the caller may read and what is disabled.
#pragma once

#include "registry/lifecycle.h"

namespace tenet::registry {

// It may be disabled: management views show such a version, and clients are refused it.
struct Served : Found {
  Standing standing;
};

inline Served served(const State& state, const Found& version) {
  return {version, standing_of(state, version)};
}

// As `find_version`, but `latest` is the newest version that is not disabled, if there is one.
Result<Served> serve_version(const Transaction& txn, const VersionName& name, Deleted deleted);

// One version that has the ID, a live one if possible, of a subject that the caller may read.
// `hint` is the `subject` parameter: it picks the context and, unless it is only a context, the
// subject. If no subject is picked, the standing is the mildest of all such versions.
Result<Served> serve_id(const Transaction& txn, int32_t id, const SubjectName& hint);

// In the first context that has it, the default one before the others.
Result<Served> serve_guid(const Transaction& txn, const Guid& guid);

}  // namespace tenet::registry
