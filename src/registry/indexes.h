// What one version adds to a State's indexes. Shared by `apply` and the bulk load.
#pragma once

#include "registry/state.h"

namespace tenet::registry {

inline Holder holder_of(const SubjectName& subject, const Version& version) {
  const SchemaKey& key = version.schema->key();
  return {key.context, key.id, version.deleted, {subject, version.number}};
}

template <class Visit>
void for_each_shape(const Subject& subject, const Version& version, Visit visit) {
  visit(ShapeKey{subject.key, version.schema->outline().shape, version.number});
  if (version.schema->targets().empty()) return;
  visit(ShapeKey{subject.key, ShapeKey::has_references, version.number});
}

inline void count_in(Subject& subject, const Version& version) {
  ++subject.versions;
  if (version.deleted) return;
  ++subject.live_versions;
  subject.latest = std::max(subject.latest, version.number);
}

}  // namespace tenet::registry
