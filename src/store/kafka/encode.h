// Turns the registry's records into Kafka's.
#pragma once

#include "registry/facts.h"
#include "registry/state.h"
#include "store/kafka/notes.h"
#include "store/kafka/own_values.h"
#include "store/kafka/topic_key.h"

namespace tenet::store {

using ReadBody = registry::FactSources::ReadBody;

// From memory, where it then stays.
Result<const registry::Body*> body_of(const registry::Schema& schema, const ReadBody& read_body);

struct TopicRecord {
  std::string key;
  std::optional<std::string> value;
  int64_t time_ms = 0;  // Zero is now.
  bool is_audit = false;
};

// A view of its arguments.
class Encoder {
 public:
  // `state` is the one that the records lead to.
  Encoder(const registry::State& state, const Notes& notes, const ReadBody& read_body,
          std::string_view cluster_key)
      : state_(state), notes_(notes), read_body_(read_body), cluster_key_(cluster_key) {}

  Status add(const registry::Record& record);
  void add(const TopicKey& key, std::optional<std::string> value, int64_t time_ms = 0);
  std::vector<TopicRecord> take() { return std::move(records_); }

 private:
  Status put(const registry::PutVersion& record);
  Status put(const registry::EraseVersion& record);
  Status put(const registry::DeleteSubject& record);
  Status put(const registry::PutConfig& record);
  Status put(const registry::PutMode& record);
  Status put(const registry::PutContext& record);
  Status put(const registry::PutAssociation& record);
  Status put(const registry::KeepOutline& record);
  Status put(const registry::RaiseIdFloor& record);
  Status put(const registry::AddAudit& record);
  // Whatever Confluent has no record for.
  template <class Own>
  Status put(const Own& record) {
    return put_own(registry::entry_of(record));
  }
  Status put_own(registry::Entry entry);

  const registry::State& state_;
  const Notes& notes_;
  const ReadBody& read_body_;
  std::string_view cluster_key_;
  std::vector<TopicRecord> records_;
};

}  // namespace tenet::store
