// Finding one version or schema. Results point into the state.
#pragma once

#include "registry/transaction.h"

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

// An unqualified name is also tried in the other contexts, where the caller may read it.
Result<Found> find_version(const Access& access, const SubjectName& name, int32_t number,
                           Deleted deleted);

// The version behind an entry of `State::holders`.
Found found_holder(const State& state, Map<Holder, Timestamp>::Entry entry);

// The version of `subject` that has the ID: the newest live one, or else the newest.
std::optional<Found> find_holder(const State& state, const SubjectName& subject, int32_t id,
                                 Deleted deleted);

// In a subject that the caller may read.
bool has_readable_holder(const Access& access, const SchemaKey& schema, Deleted deleted);

// The readable subjects of other contexts that an unqualified name falls back to.
std::vector<SubjectName> in_other_contexts(const Access& access, const SubjectName& name);

}  // namespace tenet::registry
