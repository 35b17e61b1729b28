// The audit topic has a reader of its own, so that its troubles never hold up the state.
#include <spdlog/spdlog.h>

#include "json/parse.h"
#include "kafka/describe.h"
#include "store/kafka/clients.h"
#include "store/kafka/workings.h"

namespace tenet::store {
namespace {

using namespace std::chrono_literals;

constexpr size_t entries_per_step = 5000;
// A transaction shows in the two topics a moment apart.
constexpr auto overdue = 2s;

// In a topic that was made anew, the saved offset means another place. Entries are numbered without
// gaps, so one that is missing is looked for from the topic's start before it is taken for lost.
class AuditCopy {
 public:
  AuditCopy(Workings& node, int64_t offset)
      : node_(node),
        next_{node.options.names.audit_topic, 0, offset},
        stored_(node.progress.look([](const Standing& now) { return now.audit_copied; })),
        copied_(stored_) {}

  Status session() {
    TENET_ASSIGN(kafka::Consumer consumer,
                 kafka::Consumer::open(reader_settings(node_.options, Isolation::committed)));
    const Standing before = node_.progress.look([](const Standing& now) { return now; });
    TENET_ASSIGN(const int64_t start, start_offset(consumer.connection(), next_.topic));
    TENET_ASSIGN(const int64_t end, end_offset(consumer.connection(), next_.topic));
    const bool from_start =
        std::exchange(is_misplaced_, false) || next_.offset <= start || next_.offset > end;
    if (from_start) {
      next_.offset = start;
      searched_ = end;
      kept_ = stored_;
    }
    TENET_TRY(consumer.assign(next_));

    const auto goes_on = [&](const Standing& now) {
      return !now.is_stopping && now.probes_failed == before.probes_failed;
    };
    Clock::time_point in_step_at = Clock::now();
    for (int64_t told = before.audit_copied; !is_misplaced_ && node_.progress.look(goes_on);) {
      const int64_t offset = next_.offset;
      TENET_TRY(copy_some(consumer));
      // An open transaction holds back what was committed after it.
      const bool has_read_all =
          consumer.is_at_end() && next_.offset >= consumer.high_watermark(next_);
      if (from_start && has_read_all) give_up_through(before.read.primary.audit_sequence);
      if (std::exchange(told, copied_) != copied_) {
        node_.progress.edit([&](Standing& now) { now.audit_copied = copied_; });
      }
      if (next_.offset != offset || !has_read_all || !is_behind()) in_step_at = Clock::now();
      if (Clock::now() - in_step_at > overdue) is_misplaced_ = true;
    }
    return {};
  }

 private:
  [[nodiscard]] bool is_behind() const {
    return node_.progress.look(
        [&](const Standing& now) { return copied_ < now.read.primary.audit_sequence; });
  }

  void give_up_through(int64_t sequence) {
    if (sequence <= copied_) return;
    spdlog::warn("This node lacks the audit entries {} to {}, which are no longer in '{}'",
                 copied_ + 1, sequence, next_.topic);
    copied_ = sequence;
  }

  // What has come is saved even if reading then fails.
  Status copy_some(kafka::Consumer& consumer) {
    Step step;
    const int64_t offset = next_.offset;
    Status taken = take_some(consumer, step);
    if (next_.offset == offset) return taken;
    const bool is_full = step.changes.size() == entries_per_step;
    node_.checkpoint.save_audit(std::move(step), next_.offset);
    // A long trail must not pile up in memory.
    while (is_full && !node_.checkpoint.flush(1s) && node_.progress.rest(100ms)) {
    }
    return taken;
  }

  Status take_some(kafka::Consumer& consumer, Step& step) {
    for (auto wait = 100ms; step.changes.size() < entries_per_step; wait = 0ms) {
      TENET_ASSIGN(const std::optional<kafka::Record> record, consumer.poll(wait));
      if (!record) {
        next_.offset = std::max(next_.offset, consumer.position(next_));
        break;
      }
      Result<api::AuditEntry> entry =
          json::parse(record->value().value_or("")).and_then(api::read_as<api::AuditEntry>);
      is_misplaced_ = entry && entry->sequence > copied_ + 1 && record->offset() >= searched_;
      if (is_misplaced_) break;
      next_.offset = record->offset() + 1;
      if (!entry) spdlog::warn("Skipped the audit record at offset {}", record->offset());
      if (!entry || entry->sequence <= kept_) continue;
      give_up_through(entry->sequence - 1);
      stored_ = std::max(stored_, entry->sequence);
      copied_ = std::max(copied_, stored_);
      step.changes.emplace_back(
          registry::AddAudit{std::make_shared<const api::AuditEntry>(std::move(*entry))});
    }
    return {};
  }

  Workings& node_;
  kafka::Position next_;
  int64_t stored_;         // The number of the last entry that this node has.
  int64_t copied_;         // The same, or higher if later ones are lost.
  int64_t kept_ = 0;       // A topic that was made anew must not overwrite the entries up to this.
  int64_t searched_ = -1;  // Every record before this offset is read, so a gap there is a loss.
  bool is_misplaced_ = false;
};

}  // namespace

void copy_audit(Workings& node, int64_t offset) {
  AuditCopy copy(node, offset);
  const auto is_current = [](const Standing& now) {
    return now.is_verified && now.probe_confirmed > 0;
  };
  while (!node.progress.is_stopping()) {
    if (!node.progress.await(is_current, 1h)) continue;
    if (const Status ended = copy.session(); !ended) {
      spdlog::debug("Cannot read the audit topic: {}", ended.error().message);
      std::ignore = node.progress.rest(500ms);
    }
  }
}

}  // namespace tenet::store
