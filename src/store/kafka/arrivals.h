// Takes records from a consumer to a replay. Decoding is most of the work and needs no state, so a
// long run of records is decoded on several threads.
#pragma once

#include "kafka/consumer.h"
#include "store/kafka/replay.h"

namespace tenet::store {

// Waits a little for the first record, and takes those that follow at once, up to a limit.
Status take_arrivals(kafka::Consumer& consumer, const kafka::Position& assigned,
                     std::string_view cluster_key, Replay& replay);

}  // namespace tenet::store
