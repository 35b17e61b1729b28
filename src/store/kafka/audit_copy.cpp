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
      : node_(node), next_{node.options.names.audit_topic, 0, offset} {}

  Status session() {
    TENET_ASSIGN(kafka::Consumer consumer,
                 kafka::Consumer::open(reader_settings(node_.options, Isolation::committed)));
    const Standing before = node_.progress.look([](const Standing& now) { return now; });
    const int64_t written = before.read.primary.audit_sequence;
    TENET_ASSIGN(const int64_t start, start_offset(consumer.connection(), next_.topic));
    TENET_ASSIGN(const int64_t end, end_offset(consumer.connection(), next_.topic));
    copied_ = std::max(copied_, before.audit_copied);
    if (next_.offset > end || (next_.offset == end && copied_ < written)) is_misplaced_ = true;
    if (std::exchange(is_misplaced_, false) || next_.offset <= start) {
      next_.offset = start;
      searched_ = end;
      kept_ = copied_;
    }
    TENET_TRY(consumer.assign(next_));

    const auto goes_on = [&](const Standing& now) {
      return !now.is_stopping && now.probes_failed == before.probes_failed;
    };
    Clock::time_point in_step_at = Clock::now();
    for (int64_t told = before.audit_copied; !is_misplaced_ && node_.progress.look(goes_on);) {
      if (next_.offset >= end && searched_ == end) copied_ = std::max(copied_, written);
      if (std::exchange(told, copied_) != copied_) {
        node_.progress.edit([&](Standing& now) { now.audit_copied = copied_; });
      }
      const int64_t offset = next_.offset;
      TENET_TRY(copy_some(consumer));
      if (next_.offset != offset || !consumer.is_at_end() || !is_behind()) {
        in_step_at = Clock::now();
      }
      if (Clock::now() - in_step_at > overdue) is_misplaced_ = true;
    }
    return {};
  }

 private:
  [[nodiscard]] bool is_behind() const {
    return node_.progress.look(
        [&](const Standing& now) { return copied_ < now.read.primary.audit_sequence; });
  }

  Status copy_some(kafka::Consumer& consumer) {
    Step step;
    int64_t offset = next_.offset;
    int64_t last = copied_;
    while (step.changes.size() < entries_per_step) {
      TENET_ASSIGN(const std::optional<kafka::Record> record,
                   consumer.poll(offset == next_.offset ? 100ms : 0ms));
      if (!record) {
        offset = std::max(offset, consumer.position(next_));
        break;
      }
      Result<api::AuditEntry> entry =
          json::parse(record->value().value_or("")).and_then(api::read_as<api::AuditEntry>);
      is_misplaced_ = entry && entry->sequence > last + 1 && record->offset() >= searched_;
      if (is_misplaced_) break;
      offset = record->offset() + 1;
      if (!entry) spdlog::warn("Skipped the audit record at offset {}", record->offset());
      if (!entry || entry->sequence <= kept_) continue;
      last = std::max(last, entry->sequence);
      step.changes.emplace_back(
          registry::AddAudit{std::make_shared<const api::AuditEntry>(std::move(*entry))});
    }
    copied_ = last;
    if (std::exchange(next_.offset, offset) == offset) return {};
    const bool is_full = step.changes.size() == entries_per_step;
    node_.checkpoint.save_audit(std::move(step), offset);
    // A long trail must not pile up in memory.
    while (is_full && !node_.checkpoint.flush(1s) && node_.progress.rest(100ms)) {
    }
    return {};
  }

  Workings& node_;
  kafka::Position next_;
  int64_t copied_ = 0;     // No entry up to this number is still to come.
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
