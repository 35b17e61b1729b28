// What must hold before a replay of the whole topic takes the place of a checkpoint.
#pragma once

#include "store/kafka/replay.h"

namespace tenet::store {

// The checkpoint may be the only copy, so this fails unless `replayed` is the same registry and
// knows all of its live IDs. Purged IDs that only the checkpoint knows pass to `replayed` and
// `step`.
Status inherit(const Replica& saved, Replica& replayed, Step& step);

}  // namespace tenet::store
