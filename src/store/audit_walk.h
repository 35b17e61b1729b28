// Going through a run of the audit trail of any length.
#pragma once

#include "store/log.h"

namespace tenet::store {

// Calls `visit(const api::AuditEntry&)` until that returns false. `query.limit` is a page's size.
template <class Visit>
Status walk_audit(Log& log, AuditQuery query, Visit visit) {
  while (true) {
    TENET_ASSIGN(const std::vector<api::AuditEntry> page, log.read_audit(query));
    for (const api::AuditEntry& entry : page) {
      if (!visit(entry)) return {};
    }
    if (page.size() < query.limit) return {};
    const int64_t reached = page.back().sequence;
    query.newest_first ? query.last = reached - 1 : query.first = reached + 1;
  }
}

}  // namespace tenet::store
