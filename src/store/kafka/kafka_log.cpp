#include "store/kafka/kafka_log.h"

#include <spdlog/spdlog.h>

#include "base/thread_role.h"
#include "store/kafka/term.h"

namespace tenet::store {
namespace {

using namespace std::chrono_literals;

// How long a node with a checkpoint keeps its port closed: for a broker, and then to catch up.
constexpr auto contact_wait = 1s;
constexpr auto catch_up_wait = 5s;
constexpr auto first_election_wait = 60s;
constexpr auto audit_wait = 30s;

template <class Work>
std::jthread thread_for(const char* name, Work work) {
  return std::jthread([name, work = std::move(work)]() mutable {
    set_thread_role(name, Urgency::prompt);
    work();
  });
}

Status require_accepted(std::string_view offset, const KafkaStoreOptions& options,
                        std::string_view risk) {
  if (parse_integer<int64_t>(offset) <= options.accepted_damage) return {};
  return fail(
      Code::store_failed,
      "The record at offset {0} of the topic is unreadable, and {1}. Restart the nodes with "
      "--accept-damage {0} to write all the same",
      offset, risk);
}

}  // namespace

Result<std::unique_ptr<KafkaLog>> KafkaLog::open(const std::filesystem::path& folder,
                                                 KafkaStoreOptions options, Hooks hooks) {
  TENET_ASSIGN(std::unique_ptr<StoreFile> file, StoreFile::open(folder, Role::checkpoint));
  return std::make_unique<KafkaLog>(std::move(options), std::move(file), std::move(hooks));
}

Result<registry::State> KafkaLog::load() {
  TENET_ASSIGN(Checkpoint::Saved saved, node_.checkpoint.load_bookmark());
  TENET_TRY(node_.checkpoint.file().refusing(require_own(saved.replica)));
  const bool is_new = saved.replica.bookmark.topic.empty();
  TENET_TRY(resume(std::move(saved)));

  const auto has_connected = [](const Standing& now) { return now.has_connected; };
  const auto is_current = [](const Standing& now) { return now.probe_confirmed > 0; };
  if (is_new) {
    TENET_TRY(await_start(is_current, 24h * 365));
  } else {
    TENET_TRY(await_start(has_connected, contact_wait));
    if (node_.progress.look(has_connected)) TENET_TRY(await_start(is_current, catch_up_wait));
  }
  if (node_.progress.look(is_current)) TENET_TRY(await_first_primary());
  const Bookmark read = node_.progress.look([](const Standing& now) { return now.read; });
  id_ = read.primary.log.empty() ? read.cluster + '/' + read.topic : read.primary.log;
  return *node_.published.current();
}

Status KafkaLog::require_own(const Replica& saved) const {
  const std::string& topic = saved.bookmark.topic;
  if (!topic.empty() && topic != options().names.topic) {
    return fail(Code::store_failed, "it is a checkpoint of the topic '{}', not of '{}'", topic,
                options().names.topic);
  }
  // With another key this node would seal what no other node can open.
  const std::string* sample = saved.notes.find(NoteKind::sealed, {});
  if (sample == nullptr) return {};
  const std::string_view text = *sample;
  const size_t key_end = text.rfind('\n');
  TENET_TRY(decode({.key = text.substr(0, key_end), .value = text.substr(key_end + 1)},
                   options().cluster_key));
  return {};
}

void KafkaLog::start_reading(const Replica& saved, std::future<registry::State> state) {
  node_.progress.edit([&](Standing& now) {
    now.read = saved.bookmark;
    now.notes = saved.notes;
    now.current_at_ms = now.read.current_at_ms;
  });
  readers_.push_back(
      thread_for("tenet-topic", [this, start = saved, state = std::move(state)]() mutable {
        const Status followed = follow_topic(node_, std::move(start), std::move(state));
        if (followed) return;
        node_.progress.edit([&](Standing& now) {
          now.fatal = followed.error();
          now.is_leaving = true;
          now.is_verified = false;
        });
        hooks_.give_up(followed.error());
      }));
  readers_.push_back(thread_for("tenet-probe", [this] { watch_end(node_); }));
}

// Connecting to Kafka and checking the topic take no time of their own, beside loading the state.
Status KafkaLog::resume(Checkpoint::Saved saved) {
  std::promise<registry::State> state;
  start_reading(saved.replica, state.get_future());
  Status loaded = node_.checkpoint.load_state(saved);
  if (!loaded) node_.progress.stop();
  node_.progress.edit([&](Standing& now) {
    node_.published.publish(saved.replica.state);
    now.audit_copied = saved.audit_sequence;
  });
  state.set_value(std::move(saved.replica.state));
  if (!loaded) return loaded;

  readers_.push_back(
      thread_for("tenet-audit", [this, start = saved.audit_offset] { copy_audit(node_, start); }));
  if (!options().never_primary)
    election_ = thread_for("tenet-elector", [this] { candidate_.run(); });
  return {};
}

// Running out of time is no failure.
Status KafkaLog::await_start(const Progress::Condition& holds, Clock::duration most) {
  const auto is_decided = [&](const Standing& now) { return now.fatal || holds(now); };
  for (const auto deadline = Clock::now() + most; Clock::now() < deadline;) {
    if (node_.progress.await(is_decided, 100ms)) break;
    if (hooks_.is_interrupted()) return fail(Code::io_failed, "Interrupted while starting");
  }
  return node_.progress.look(
      [](const Standing& now) { return now.fatal ? Status(Failure(*now.fatal)) : Status(); });
}

// Where no node has ever taken over, a failure to is most likely a wrong setting, best told at
// once.
Status KafkaLog::await_first_primary() {
  const auto has_had_primary = [](const Standing& now) { return now.read.primary_offset >= 0; };
  if (options().never_primary || node_.progress.look(has_had_primary)) return {};
  const auto is_decided = [&](const Standing& now) {
    const bool is_elsewhere = has_had_primary(now) && now.read.primary.url != options().url;
    return now.leads() || is_elsewhere || now.election_trouble;
  };
  TENET_TRY(await_start(is_decided, first_election_wait));
  return node_.progress.look([&](const Standing& now) -> Status {
    const std::optional<Error>& trouble = now.election_trouble;
    if (!trouble || trouble->code == Code::conflict || has_had_primary(now)) return {};
    return Failure(*trouble);
  });
}

Result<int64_t> KafkaLog::term() const {
  return node_.progress.look([&](const Standing& now) -> Result<int64_t> {
    if (!now.leads()) return fail(Code::no_primary, "This node is not the primary");
    TENET_TRY(require_unblocked(now));
    return now.barrier;
  });
}

Status KafkaLog::require_unblocked(const Standing& now) const {
  if (now.saw_foreign_writer) {
    return fail(Code::store_failed,
                "Another program has written to the topic, at offset {}, and could issue the same "
                "IDs. Stop it, and then restart the primary",
                now.read.last_foreign);
  }
  for (const Notes::Note& damage : now.notes.list(NoteKind::unknown_id)) {
    TENET_TRY(require_accepted(damage.value, options(), "may have issued an ID"));
  }
  return {};
}

Status KafkaLog::admit(const registry::State& state, std::span<const registry::Record> records) {
  const std::shared_ptr<Term> term = candidate_.term();
  if (term == nullptr) return fail(Code::no_primary, "This node is not the primary");
  const Notes notes = node_.progress.look([](const Standing& now) { return now.notes; });
  Encoder encoder(state, notes, node_.read_body, options().cluster_key);
  for (const registry::Record& record : records) TENET_TRY(encoder.add(record));
  for (const TopicRecord& record : encoder.take()) {
    TENET_TRY(term->admit(record));
    if (const std::string* offset = notes.find(NoteKind::damaged, record.key)) {
      TENET_TRY(require_accepted(*offset, options(), "holds the version that this would replace"));
    }
  }
  return {};
}

Result<std::vector<TopicRecord>> KafkaLog::encode(const Batch& batch) {
  const Notes notes = node_.progress.look([](const Standing& now) { return now.notes; });
  Encoder encoder(*batch.outcome, notes, node_.read_body, options().cluster_key);
  // Compaction will leave nothing else of a purged ID.
  for (const registry::Change& change : batch.changes) {
    if (const auto* purged = std::get_if<registry::PurgedSchema>(&change)) {
      TENET_TRY(encoder.add(registry::KeepOutline{purged->key, purged->outline}));
    }
  }
  for (const registry::Record& record : batch.records) TENET_TRY(encoder.add(record));
  return encoder.take();
}

Outcome KafkaLog::append(const Batch& batch) {
  Result<std::vector<TopicRecord>> records = encode(batch);
  if (!records) return {Outcome::Kind::not_written, records.error().message};
  const std::shared_ptr<Term> term = candidate_.term();
  bool may_write = false;
  node_.progress.edit([&](Standing& now) {
    may_write = now.is_writing = term != nullptr && now.leads() && now.barrier == batch.term &&
                                 term->barrier() == batch.term;
  });
  if (!may_write) return {Outcome::Kind::not_primary, "its term has ended"};

  Outcome outcome = term->commit(std::move(*records), batch.outcome->audit_sequence);
  node_.progress.edit([&](Standing& now) {
    now.is_writing = false;
    if (outcome.kind != Outcome::Kind::durable && now.term == term->secret()) now.term.clear();
  });
  return outcome;
}

// The audit topic is read apart from the other, so its copy may trail the state for a moment.
Result<std::vector<api::AuditEntry>> KafkaLog::read_audit(const AuditQuery& query) {
  const int64_t wanted = std::min(query.last, node_.published.current()->audit_sequence);
  const auto is_copied = [&](const Standing& now) {
    return now.audit_copied >= wanted || now.is_cut_off;
  };
  const bool is_ready = node_.progress.await(is_copied, audit_wait);
  // Before the flush, so that every entry that it counts is in the file.
  const int64_t copied = node_.progress.look([](const Standing& now) { return now.audit_copied; });
  if (!is_ready || !node_.checkpoint.flush(audit_wait)) {
    return fail(Code::store_timed_out, "This node has not yet copied the audit trail that far");
  }
  if (query.needs_all && copied < wanted) {
    return fail(Code::unavailable,
                "This node lacks the audit entries {} to {}, and cannot reach Kafka. Use another "
                "node, or pass --short-audit to export without them",
                copied + 1, wanted);
  }
  return node_.checkpoint.file().read_audit(query);
}

void KafkaLog::leave_election() {
  node_.progress.edit([](Standing& now) { now.is_leaving = true; });
  if (election_.joinable()) election_.join();
}

void KafkaLog::stop() {
  node_.progress.stop();
  leave_election();
  readers_.clear();
}

}  // namespace tenet::store
