#pragma once

#include "registry/access.h"

namespace tenet::registry {

// An entry about no subject is for administrators, unless it is the registry's config or mode.
inline bool may_read(const Access& access, const api::AuditEntry& entry) {
  if (!entry.subject.empty()) return access.may(Right::read, SubjectName(entry.subject));
  return entry.action == "config" || entry.action == "mode" || access.may_administer();
}

}  // namespace tenet::registry
