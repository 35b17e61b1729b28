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

class AuditCopy {
 public:
  AuditCopy(Workings& node, int64_t offset)
      : node_(node), next_{node.options.names.audit_topic, 0, offset} {}

  Status session() {
    TENET_ASSIGN(kafka::Consumer consumer,
                 kafka::Consumer::open(reader_settings(node_.options, Isolation::committed)));
    const Standing before = node_.progress.look([](const Standing& now) { return now; });
    TENET_ASSIGN(const int64_t start, start_offset(consumer.connection(), next_.topic));
    TENET_ASSIGN(const int64_t end, end_offset(consumer.connection(), next_.topic));
    // A topic that was made anew must not overwrite what was copied from the old one.
    if (next_.offset > end) kept_ = before.audit_copied;
    if (next_.offset > end || next_.offset < start) next_.offset = start;
    TENET_TRY(consumer.assign(next_));

    const auto goes_on = [&](const Standing& now) {
      return !now.is_stopping && now.probes_failed == before.probes_failed;
    };
    for (int64_t copied = before.audit_copied, told = copied; node_.progress.look(goes_on);) {
      // Older entries that have not come by now were trimmed from the topic.
      if (next_.offset >= end) copied = std::max(copied, before.read.primary.audit_sequence);
      if (std::exchange(told, copied) != copied) {
        node_.progress.edit([&](Standing& now) { now.audit_copied = copied; });
      }
      TENET_TRY(copy_some(consumer, copied));
    }
    return {};
  }

 private:
  Status copy_some(kafka::Consumer& consumer, int64_t& copied) {
    Step step;
    int64_t offset = next_.offset;
    while (step.changes.size() < entries_per_step) {
      TENET_ASSIGN(const std::optional<kafka::Record> record,
                   consumer.poll(offset == next_.offset ? 100ms : 0ms));
      offset = std::max(offset, record ? record->offset() + 1 : consumer.position(next_));
      if (!record) break;
      Result<api::AuditEntry> entry =
          json::parse(record->value().value_or("")).and_then(api::read_as<api::AuditEntry>);
      if (!entry) spdlog::warn("Skipped the audit record at offset {}", record->offset());
      if (!entry || entry->sequence <= kept_) continue;
      copied = std::max(copied, entry->sequence);
      step.changes.emplace_back(
          registry::AddAudit{std::make_shared<const api::AuditEntry>(std::move(*entry))});
    }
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
  int64_t kept_ = 0;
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
