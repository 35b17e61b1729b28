// What one record of the topic says, whether Tenet, Confluent, Karapace or Redpanda wrote it.
#pragma once

#include "store/kafka/own_values.h"
#include "store/kafka/topic_key.h"

namespace tenet::store {

// Views of a record as Kafka delivered it.
struct Arrival {
  int64_t offset = 0;
  int64_t time_ms = 0;
  std::string_view key;
  std::optional<std::string_view> value;
  std::string_view mark;  // Empty unless Tenet wrote it.
};

// A version. The outline's meaning does not yet cover what it refers to.
struct StoredVersion {
  Ref<registry::Body> body;
  registry::Outline outline;
  registry::Timestamp registered;
  int32_t id = 0;
  bool deleted = false;
};

// Removes the soft-deleted versions in the key's scope.
struct ClearSubjects {};

struct Damage {
  std::string cause;
  bool may_be_schema = false;
  std::optional<int32_t> id;  // If one can still be made out.
};

// One of two writes that raced in Redpanda. Its writer was told that it failed.
struct LostRace {};

struct Decoded {
  TopicKey key;  // A plain NOOP if it is unreadable.
  std::variant<std::monostate, registry::Record, StoredVersion, ClearSubjects, Primary, Damage,
               LostRace>
      content;
};

// Fails only for a sealed record that `cluster_key` does not open. Skipping it would drop a user.
Result<Decoded> decode(const Arrival& arrival, std::string_view cluster_key);

bool is_sealed(std::string_view kind);

}  // namespace tenet::store
