#include "store/kafka/repair.h"

#include <map>

#include <spdlog/spdlog.h>

#include "api/association.h"
#include "store/kafka/clients.h"

namespace tenet::store {
namespace {

using namespace std::chrono_literals;
using registry::Record;
using registry::State;

constexpr auto longest_silence = 10s;

template <class T>
std::optional<T> copy_of(const T* value) {
  return value != nullptr ? std::optional(*value) : std::nullopt;
}

// Of Tenet's own kinds, only outlines and ID floors are ever owed.
std::optional<Record> committed_own(const State& state, const TopicKey& key) {
  if (key.kind != outline_kind) return registry::RaiseIdFloor{registry::SubjectName(key.name)};
  const Result<registry::SchemaKey> id = key.schema_key();
  if (!id || state.schemas.find(*id) == nullptr) return std::nullopt;
  return registry::KeepOutline{*id};
}

// The encoder takes the values of those two from the state.
std::optional<Record> committed(const State& state, const TopicKey& key) {
  switch (key.type) {
    case KeyType::schema:
      if (const auto* version = state.version(state.subjects.find(key.subject), key.version)) {
        return registry::PutVersion{key.subject, *version};
      }
      return registry::EraseVersion{{key.subject, key.version}};
    case KeyType::config: {
      const auto* config = state.configs.find(key.subject);
      return registry::PutConfig{key.subject, copy_of(config != nullptr ? config->get() : nullptr)};
    }
    case KeyType::mode:
      return registry::PutMode{key.subject, copy_of(state.modes.find(key.subject))};
    case KeyType::context:
      return registry::PutContext{key.subject, state.contexts.find(key.subject) != nullptr};
    case KeyType::association: {
      const auto named = std::make_shared<const api::Association>(key.association());
      const registry::SharedAssociation found = state.associations.find(*named);
      return registry::PutAssociation{found != nullptr ? found : named, found != nullptr};
    }
    default: return committed_own(state, key);
  }
}

class Repair {
 public:
  Repair(Workings& node, Replica replica) : node_(node), replica_(std::move(replica)) {}

  // Every committed batch ends with a record of the primary, and the first of a term comes with a
  // repair. So what needs mending is exactly what Tenet wrote after the last such record.
  Status find_aborted(int64_t barrier) {
    const int64_t last_batch = replica_.bookmark.primary_offset;
    // Its own commit marker takes one offset.
    if (last_batch < 0 || barrier <= last_batch + 2 || node_.options.unfenced) return {};
    TENET_ASSIGN(kafka::Consumer consumer,
                 kafka::Consumer::open(reader_settings(node_.options, Isolation::uncommitted)));
    TENET_TRY(consumer.assign({node_.options.names.topic, 0, last_batch + 1}));
    for (Clock::time_point heard = Clock::now(); Clock::now() - heard < longest_silence;) {
      TENET_ASSIGN(const std::optional<kafka::Record> record, consumer.poll(100ms));
      if (node_.progress.is_stopping()) break;
      if (!record) continue;
      if (record->offset() >= barrier) return {};
      heard = Clock::now();
      const Arrival arrival = arrival_of(*record);
      if (arrival.mark.empty()) continue;
      // It fails only for a sealed record, which no other registry reads.
      if (const Result<Decoded> decoded = decode(arrival, {})) add_aborted(*decoded);
    }
    return fail(Code::timed_out, "Kafka did not deliver the records before the barrier");
  }

  Result<std::vector<TopicRecord>> plan() {
    Encoder encoder(replica_.state, replica_.notes, node_.read_body, node_.options.cluster_key);
    for (Notes::Note& owed : replica_.notes.list(NoteKind::owed)) {
      TENET_ASSIGN(TopicKey key, TopicKey::parse(owed.name));
      if (!owed.value.empty()) {
        encoder.add(TopicKey::own(set_aside_kind, owed.name), std::move(owed.value));
      }
      add(std::move(key));
    }
    for (const auto& [order, key] : keys_) {
      if (const auto record = committed(replica_.state, key)) TENET_TRY(encoder.add(*record));
    }
    std::vector<TopicRecord> records = encoder.take();
    // An aborted record may hold the ID of a committed one, so it must go first.
    std::ranges::stable_partition(records, [](const TopicRecord& it) { return !it.value; });
    if (!records.empty()) spdlog::info("Repairing the topic with {} records", records.size());
    return records;
  }

 private:
  void add(TopicKey key) {
    auto order = std::tuple(key.subject, key.version, key.text());
    keys_.emplace(std::move(order), std::move(key));
  }

  void add_aborted(const Decoded& decoded) {
    const TopicKey& key = decoded.key;
    State& state = replica_.state;
    if (key.type == KeyType::noop) return;
    if (key.type != KeyType::delete_subject) {
      add(key);
    } else {
      for (const auto& [place, version] : state.versions_of(state.subjects.find(key.subject))) {
        add(TopicKey::of(registry::VersionName{key.subject, version.number}));
      }
    }
    // A reader that applied the record may have served its ID.
    const auto* stored = std::get_if<StoredVersion>(&decoded.content);
    if (stored == nullptr || stored->id <= state.highest_id(key.subject.context())) return;
    const registry::RaiseIdFloor raise{key.subject.context(), stored->id};
    std::vector<registry::Change> unused;
    apply(state, raise, unused);
    registry::Entry entry = entry_of(raise);
    add(TopicKey::own(entry.kind, std::move(entry.name)));
  }

  Workings& node_;
  Replica replica_;
  // A subject's versions are in ascending order.
  std::map<std::tuple<registry::SubjectName, int32_t, std::string>, TopicKey> keys_;
};

}  // namespace

Result<std::vector<TopicRecord>> plan_repair(Workings& node, Replica replica, int64_t barrier) {
  Repair repair(node, std::move(replica));
  TENET_TRY(repair.find_aborted(barrier));
  return repair.plan();
}

}  // namespace tenet::store
