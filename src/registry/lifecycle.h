// Names, comments and states of versions and subjects.
#pragma once

#include "registry/find.h"

namespace tenet::registry {

// Null if there is none.
const api::Annotation* annotation_of(const State& state, const Found& version);
const api::Annotation* annotation_of(const State& state, const SubjectName& subject);

// The stricter of a version's own state and its subject's. It points into the state.
struct Standing {
  api::SchemaState state = api::SchemaState::active;
  std::string_view message;

  [[nodiscard]] bool is_disabled() const { return state == api::SchemaState::disabled; }
};

Standing standing_of(const State& state, const Found& version);

// What a client is told that asks for a disabled version.
[[nodiscard]] Failure disabled(const Found& version, const Standing& standing);

// The live version that has this name. Null if there is none.
const Version* version_named(const State& state, const SubjectName& subject, std::string_view name);

// Checks a new version's name and comment, and makes its annotation, which may be blank.
Result<api::Annotation> first_annotation(const State& state, const Found& version,
                                         const api::AnnotationEdit& given);

// For a new version with no name.
Status require_unnamed_latest(const Access& access, const SubjectName& subject);

// These two change nothing, and audit nothing, if the edit is a repeat.
Status annotate_version(Transaction& txn, const Found& version, const api::AnnotationEdit& edit);
Status annotate_subject(Transaction& txn, const SubjectName& subject,
                        const api::AnnotationEdit& edit);

// Fails if a client could not fetch what the version refers to.
Status require_usable_targets(const Transaction& txn, const Found& version);

}  // namespace tenet::registry
