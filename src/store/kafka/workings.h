// What the threads of a node on Kafka share, and the loop that each one runs. A loop returns soon
// after `Progress::stop`.
#pragma once

#include <future>

#include "store/kafka/checkpoint.h"
#include "store/kafka/options.h"
#include "store/kafka/progress.h"
#include "store/published.h"

namespace tenet::store {

struct Workings {
  Workings(KafkaStoreOptions given, std::unique_ptr<StoreFile> file)
      : options(std::move(given)), checkpoint(std::move(file)) {}

  const KafkaStoreOptions options;
  Checkpoint checkpoint;
  const ReadBody read_body = [this](const registry::Schema& schema) {
    return checkpoint.file().read_body(schema);
  };
  // Changed only inside `Progress::edit`, so that it goes with the bookmark there.
  Published published{registry::State()};
  Progress progress;
};

// Reads the topic from where `saved` ends, and publishes each whole batch. It fails if the topic
// cannot be followed: it is lost, or is not the one that `saved` came from. It checks the topic
// while the state of `saved` is still being loaded.
Status follow_topic(Workings& node, Replica saved, std::future<registry::State> state);

// Asks Kafka for the topic's end, twice a second and whenever someone waits to know.
void watch_end(Workings& node);

// Copies the audit topic into the checkpoint, from that offset on.
void copy_audit(Workings& node, int64_t offset);

}  // namespace tenet::store
