// Applies the topic's records to a state. This is the only code that changes the state of a node on
// Kafka, the primary's too, so all nodes agree.
#pragma once

#include "store/kafka/bookmark.h"
#include "store/kafka/decode.h"
#include "store/kafka/encode.h"

namespace tenet::store {

// All that a node has made of the topic. Copying is O(1).
struct Replica {
  registry::State state;
  Notes notes;
  Bookmark bookmark;
};

// The rows that some records touched.
struct Step {
  std::vector<registry::Change> changes;
  std::vector<NoteRow> notes;
};

class Replay {
 public:
  Replay(Replica start, ReadBody read_body)
      : replica_(std::move(start)), read_body_(std::move(read_body)) {}

  // A record before the position is only compared with the anchor. A bad record is no failure;
  // Code::store_failed means that this topic cannot be followed.
  Status take(const Arrival& arrival, Decoded& decoded);
  // No record lies between the position and this offset.
  void pass_to(int64_t offset);
  // The topic has no more, so whatever batch is open has lost its end.
  void reach_end() { in_batch_ = false; }

  // Once the whole topic has been read. From then on another registry's records are refused.
  void name_source(std::string cluster, std::string topic) {
    replica_.bookmark.cluster = std::move(cluster);
    replica_.bookmark.topic = std::move(topic);
  }

  // Part of a batch has come, so the replica must not be shown.
  [[nodiscard]] bool in_batch() const { return in_batch_; }
  // Between batches: makes the replica fit to show, and returns what changed since the last call.
  Result<Step> settle();
  [[nodiscard]] const Replica& replica() const { return replica_; }

 private:
  void note_author(const Arrival& arrival, const TopicKey& key);
  void note_spelling(const Arrival& arrival, const std::string& key_text);
  Status take_content(const Arrival& arrival, Decoded& decoded, const std::string& key_text);
  Status take_version(const Arrival& arrival, const TopicKey& key, const StoredVersion& stored);
  Status take_primary(const Arrival& arrival, Primary primary);
  void take_damage(const Arrival& arrival, const Decoded& decoded, const Damage& damage);
  void clear(const Arrival& arrival, const registry::SubjectName& scope);
  void skip(const Arrival& arrival, std::string_view cause);

  void apply(const Arrival& arrival, const registry::Record& record);
  void raise_floor(const registry::SubjectName& context, int32_t id);
  // Returns whether every schema that it refers to is known, and linked itself.
  bool link(const registry::SchemaKey& key, const registry::Body& body, registry::Outline& outline);
  Result<bool> relink(const std::string& outline_key);

  void note(NoteKind kind, std::string_view name, std::string_view value = {});
  void forget(NoteKind kind, std::string_view name);

  Replica replica_;
  ReadBody read_body_;
  Step step_;
  bool in_batch_ = false;
  registry::SubjectName context_;  // Of the last version, so that the next can share the string.
};

}  // namespace tenet::store
