// Finding one version or schema. Results point into the state.
#pragma once

#include "registry/state.h"

namespace tenet::registry {

// In place of a version number: the highest live one.
using tenet::latest_version;

enum class Deleted { hidden, shown };

// A version, as a reply describes it.
struct Found {
  SubjectName subject;
  const Schema* schema = nullptr;
  int32_t number = 0;
  Timestamp registered;
  bool deleted = false;

  static Found of(SubjectName subject, const Version& version) {
    return {std::move(subject), version.schema.get(), version.number, version.registered,
            version.deleted};
  }
};

bool has_subject(const State& state, const SubjectName& name, Deleted deleted);

// In that subject only. Null if there is none.
const Version* select_version(const State& state, const SubjectName& name, int32_t number,
                              Deleted deleted);

// An unqualified name is also tried in the other contexts.
Result<Found> find_version(const State& state, const SubjectName& name, int32_t number,
                           Deleted deleted);

// One version that has the ID, a live one if possible. `hint` is the `subject` parameter: it picks
// the context and, unless it is only a context, the subject.
std::optional<Found> find_by_id(const State& state, int32_t id, const SubjectName& hint);

// In the first context that has it, the default one before the others.
std::optional<Found> find_by_guid(const State& state, const Guid& guid);

// The version of `subject` that has the ID: the newest live one, or else the newest.
std::optional<Found> find_holder(const State& state, const SubjectName& subject, int32_t id,
                                 Deleted deleted);

bool has_live_holder(const State& state, const SchemaKey& schema);

// The subjects of other contexts that an unqualified name falls back to.
std::vector<SubjectName> in_other_contexts(const State& state, const SubjectName& name);

}  // namespace tenet::registry
