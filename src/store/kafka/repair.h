// What a new primary writes first, so that the topic means the same to every reader.
//
// A reader that ignores transactions, as Confluent does by default, applies aborted records. And
// another registry may have left records whose meaning compaction would change. Writing a key's
// committed value, or a tombstone, once more mends both, and is harmless where nothing was wrong.
#pragma once

#include "store/kafka/workings.h"

namespace tenet::store {

// `replica` has been read up to the barrier, which is at that offset.
Result<std::vector<TopicRecord>> plan_repair(Workings& node, Replica replica, int64_t barrier);

}  // namespace tenet::store
