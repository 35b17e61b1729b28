#pragma once

#include "server/call.h"

namespace tenet::server {

// Whether the caller has the permission that the route's row names. It is asked before each run of
// the handler, of the state that the run sees, and so before the subject's existence is known.
Status authorize(const Call& call, const registry::Access& access);

}  // namespace tenet::server
