// Refusals that more than one rule gives. Clients match the words of some, so they are Confluent's.
#pragma once

#include "registry/subject_name.h"

namespace tenet::registry::errors {

inline Failure subject_not_found(const SubjectName& name) {
  return fail(Code::subject_not_found, "Subject '{}' not found.", name.text());
}

inline Failure version_not_found(int32_t number) {
  return fail(Code::version_not_found, "Version {} not found.", number);
}

inline Failure schema_not_found() { return fail(Code::schema_not_found, "Schema not found"); }

template <class Name>
Failure schema_not_found(const Name& id_or_guid) {
  return fail(Code::schema_not_found, "Schema {} not found", id_or_guid);
}

inline Failure subject_has_association(const SubjectName& name) {
  return fail(Code::subject_has_association, "An association already exists for subject '{}'",
              name.text());
}

inline Failure empty_schema() { return fail(Code::invalid_schema, "Empty schema"); }

}  // namespace tenet::registry::errors
