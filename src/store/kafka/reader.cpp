// A session is one connection to Kafka. After any trouble the next one checks the topic afresh, and
// goes on from the last batch that was published.
#include <spdlog/spdlog.h>

#include "kafka/describe.h"
#include "store/kafka/arrivals.h"
#include "store/kafka/clients.h"
#include "store/kafka/rebuild.h"
#include "store/kafka/topics.h"
#include "store/kafka/workings.h"

namespace tenet::store {
namespace {

using namespace std::chrono_literals;
using std::chrono::milliseconds;

constexpr auto read_retry_pause = 250ms;

class Reader {
 public:
  Reader(Workings& node, Replica saved, std::future<registry::State> state)
      : node_(node),
        topic_{node.options.names.topic},
        settled_(std::move(saved)),
        loading_(std::move(state)) {}

  Status run() {
    const Clock::time_point start = Clock::now();
    for (bool has_warned = false; !node_.progress.is_stopping();) {
      const Status ended = session();
      has_warned = has_warned && !std::exchange(has_followed_, false);
      if (ended) continue;
      if (is_fatal(ended.error(), Clock::now() - start)) return Failure(explained(ended.error()));
      // Brokers may answer though the partition does not, and no probe runs meanwhile to say so.
      node_.progress.edit([&](Standing& now) {
        if (!now.is_verified && (has_warned || now.probe_confirmed == 0)) now.is_cut_off = true;
      });
      if (!std::exchange(has_warned, true)) {
        spdlog::warn("Cannot read the topic, and will try again: {}", ended.error().message);
      }
      std::ignore = node_.progress.rest(read_retry_pause);
    }
    if (!is_new()) save({});
    return {};
  }

 private:
  // For the anchor, which is a session's first record. Without it nothing shows that this is the
  // topic that the node read, and not one that was made anew and compacted: only a replay can.
  enum class Search { pending, failed, over };

  [[nodiscard]] bool is_new() const { return settled_.bookmark.topic.empty(); }

  // With nothing to serve, a node gives up on what a node with a checkpoint waits out.
  [[nodiscard]] bool is_fatal(const Error& error, Clock::duration waited) const {
    if (error.code == Code::store_failed || error.code == Code::invalid_setting) return true;
    if (error.code == Code::invalid_data) return !has_checked_;
    if (!is_new()) return false;
    return error.code == Code::unauthorized || error.code == Code::forbidden ||
           (waited > node_.options.start_wait && !has_checked_);
  }

  [[nodiscard]] Error explained(Error error) const {
    if (error.code != Code::store_failed) return error;
    error.message = fmt::format("Cannot use the topic '{}': {}", topic_.topic, error.message);
    if (is_new()) return error;
    error.message +=
        ". The data folder is left as it is, since it may be the only copy of the registry";
    return error;
  }

  Status session() {
    Result<kafka::Consumer> consumer =
        kafka::Consumer::open(reader_settings(node_.options, Isolation::committed));
    node_.progress.edit([&](Standing& now) {
      now.is_verified = false;
      now.has_connected = now.has_connected || consumer;
      now.is_cut_off = now.is_cut_off || !consumer;
    });
    TENET_TRY(consumer);
    kafka::Connection& connection = consumer->connection();
    TENET_ASSIGN(const int64_t end, inspect(connection));
    // A replay may take long, and the node must know meanwhile that it is behind.
    node_.progress.edit([&](Standing& now) { now.aim_at({.end = end}); });

    const bool from_start = is_new() || anchor_ == Search::failed ||
                            (end > settled_.bookmark.position && is_outdated());
    if (anchor_ == Search::pending) anchor_ = Search::over;
    topic_.offset = from_start ? Anchor().offset : settled_.bookmark.anchor.offset;
    if (topic_.offset < 0) {
      TENET_ASSIGN(topic_.offset, start_offset(connection, topic_.topic));
      if (is_new()) TENET_TRY(require_whole(topic_.offset));
    } else {
      anchor_ = Search::pending;
    }
    TENET_TRY(consumer->assign(topic_));
    if (!from_start) mark_verified(connection);
    if (loading_.valid()) settled_.state = loading_.get();
    if (node_.progress.is_stopping()) return {};
    Replay replay(from_start ? Replica() : settled_, node_.read_body);
    if (from_start) {
      TENET_TRY(replay_all(*consumer, replay, end));
      mark_verified(connection);
    }
    return tail(*consumer, replay);
  }

  size_t count_troubles(kafka::Connection& connection) {
    connection.serve();
    return connection.troubles_so_far() +
           node_.progress.look([](const Standing& now) { return now.probes_failed; });
  }

  // It holds until the next trouble.
  void mark_verified(kafka::Connection& connection) {
    troubles_before_ = count_troubles(connection);
    node_.progress.edit([](Standing& now) { now.is_verified = true; });
  }

  // Compaction leaves a topic's first offset as it is. Retention and DeleteRecords do not.
  [[nodiscard]] Status require_whole(int64_t start) const {
    if (start - 1 <= node_.options.accepted_damage) return {};
    return fail(Code::store_failed,
                "its records before offset {} have been deleted, so their IDs could be issued "
                "again. To use what is left all the same, pass --accept-damage {}",
                start, start - 1);
  }

  // Returns the topic's end.
  Result<int64_t> inspect(kafka::Connection& connection) {
    const Bookmark& bookmark = settled_.bookmark;
    cluster_ = cluster_id(connection);
    if (is_new()) TENET_TRY(create_topic_if_new(connection, node_.options));
    if (!bookmark.cluster.empty() && !cluster_.empty() && cluster_ != bookmark.cluster) {
      return fail(Code::store_failed, "this node read it in the Kafka cluster {}, not in {}",
                  bookmark.cluster, cluster_);
    }
    TENET_ASSIGN(const std::optional<kafka::Topic> topic, connection.topic(topic_.topic));
    if (!topic) return doubt("it no longer exists");
    TENET_ASSIGN(const int64_t end, end_offset(connection, topic_.topic));
    if (end <= bookmark.anchor.offset) {
      return doubt(
          fmt::format("it ends at offset {}, but this node has read up to {}, so it was "
                      "made anew or has lost records",
                      end, bookmark.position));
    }
    TENET_ASSIGN(const int64_t start, start_offset(connection, topic_.topic));
    if (start > bookmark.anchor.offset && bookmark.anchor.offset >= 0) {
      return doubt(fmt::format("its records before offset {} have been deleted", start));
    }
    doubts_ = 0;
    if (has_checked_) return end;
    TENET_ASSIGN(const TopicLimits limits, check_topics(connection, node_.options));
    for (const std::string& warning : limits.warnings) {
      spdlog::warn("The topic '{}' {}", topic_.topic, warning);
    }
    tombstones_kept_ = limits.tombstones_kept;
    has_checked_ = true;
    return end;
  }

  // A broker that has just started may be wrong for a moment.
  Failure doubt(std::string_view reason) {
    const bool is_certain = ++doubts_ > (has_checked_ ? 20 : 3);
    return fail(is_certain ? Code::store_failed : Code::io_failed, "{}", reason);
  }

  // Compaction may have removed tombstones that this node has not read.
  [[nodiscard]] bool is_outdated() const {
    const auto [current_at_ms, was_confirmed] = node_.progress.look(
        [](const Standing& now) { return std::pair(now.current_at_ms, now.probe_confirmed > 0); });
    // Probes cannot vouch for less than a few seconds.
    const milliseconds least = was_confirmed || has_replayed_ ? 10s : 0s;
    return milliseconds(wall_time_ms() - current_at_ms) > std::max(tombstones_kept_, least);
  }

  Status replay_all(kafka::Consumer& consumer, Replay& replay, int64_t end) {
    const Clock::time_point start = Clock::now();
    if (!is_new()) {
      spdlog::info("The checkpoint {}; replaying the topic",
                   anchor_ == Search::failed ? "ends at a record that the topic no longer has"
                                             : "may have missed deletions");
    }
    while (replay.replica().bookmark.position < end || replay.in_batch()) {
      if (node_.progress.is_stopping()) return {};
      TENET_TRY(take_arrivals(consumer, topic_, node_.options.cluster_key, replay));
    }
    TENET_ASSIGN(Step step, replay.settle());
    Replica rebuilt = replay.replica();
    TENET_TRY(inherit(settled_, rebuilt, step));
    replay = Replay(std::move(rebuilt), node_.read_body);
    replay.name_source(cluster_, topic_.topic);
    anchor_ = Search::over;
    has_replayed_ = true;
    node_.progress.edit([](Standing& now) { now.current_at_ms = wall_time_ms(); });
    publish(replay.replica(), true);
    save(std::move(step), Checkpoint::Reach::everything);
    spdlog::info("Replayed {} offsets of '{}' in {} ms", end, topic_.topic,
                 (Clock::now() - start) / 1ms);
    return {};
  }

  Status tail(kafka::Consumer& consumer, Replay& replay) {
    while (!node_.progress.is_stopping()) {
      TENET_TRY(anchor_ == Search::pending
                    ? seek_anchor(consumer, replay)
                    : take_arrivals(consumer, topic_, node_.options.cluster_key, replay));
      if (anchor_ == Search::failed || count_troubles(consumer.connection()) != troubles_before_)
        return {};
      has_followed_ = true;
      note_high_watermark(consumer.high_watermark(topic_));
      if (replay.in_batch()) continue;
      if (replay.replica().bookmark.position == settled_.bookmark.position) {
        // Only to record that it is still current.
        if (Clock::now() - saved_at_ > 1min) save({});
        continue;
      }
      if (is_outdated()) return {};
      TENET_ASSIGN(Step step, replay.settle());
      const bool has_changed = !step.changes.empty() || replay.replica().state.audit_sequence !=
                                                            settled_.state.audit_sequence;
      publish(replay.replica(), has_changed);
      save(std::move(step));
    }
    return {};
  }

  Status seek_anchor(kafka::Consumer& consumer, Replay& replay) {
    TENET_ASSIGN(const std::optional<kafka::Record> record, consumer.poll(100ms));
    if (!record && !consumer.is_at_end()) return {};
    const bool was_read = record && record->offset() < settled_.bookmark.position;
    anchor_ = was_read ? Search::over : Search::failed;
    Decoded unused;  // Such a record is only compared.
    return was_read ? replay.take(arrival_of(*record), unused) : Status();
  }

  void note_high_watermark(int64_t offset) {
    if (std::exchange(high_watermark_, offset) == offset) return;
    node_.progress.edit([&](Standing& now) { now.high_watermark = offset; });
  }

  void publish(const Replica& replica, bool has_changed) {
    // The old state is freed outside the lock.
    const Snapshot old = node_.published.current();
    settled_ = replica;
    node_.progress.edit([&](Standing& now) {
      if (has_changed) node_.published.publish(settled_.state);
      if (now.read.primary.term != settled_.bookmark.primary.term) now.election_trouble.reset();
      now.read = settled_.bookmark;
      now.notes = settled_.notes;
    });
  }

  void save(Step step, Checkpoint::Reach reach = Checkpoint::Reach::changes) {
    Bookmark bookmark = settled_.bookmark;
    bookmark.current_at_ms =
        node_.progress.look([](const Standing& now) { return now.current_at_ms; });
    node_.checkpoint.save(std::move(step), bookmark, reach);
    saved_at_ = Clock::now();
  }

  Workings& node_;
  kafka::Position topic_;
  Replica settled_;                       // What was published last.
  std::future<registry::State> loading_;  // Its state, until that is first needed.
  size_t troubles_before_ = 0;
  std::string cluster_;
  milliseconds tombstones_kept_{};
  Search anchor_ = Search::over;
  int doubts_ = 0;
  bool has_checked_ = false;
  bool has_replayed_ = false;
  bool has_followed_ = false;
  int64_t high_watermark_ = 0;
  Clock::time_point saved_at_ = Clock::now();
};

}  // namespace

Status follow_topic(Workings& node, Replica saved, std::future<registry::State> state) {
  return Reader(node, std::move(saved), std::move(state)).run();
}

}  // namespace tenet::store
