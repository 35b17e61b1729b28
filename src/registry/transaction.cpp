#include "registry/transaction.h"

namespace tenet::registry {

Status Transaction::admit_metadata(size_t bytes) const {
  if (bytes > rules_.metadata_bytes) {
    return over_limit("bytes of metadata and rules", rules_.metadata_bytes, "max-metadata-bytes",
                      Code::schema_too_large);
  }
  return bytes > few_attribute_bytes ? facts_.may_take_long() : Status();
}

void Transaction::audit(api::AuditEntry entry) {
  entry.sequence = ++last_audit_;
  if (entry.principal.empty()) {
    entry.time_ms = now_.time_since_epoch().count();
    entry.principal = caller().name;
    entry.address = caller().address;
  }
  add(AddAudit{std::make_shared<const api::AuditEntry>(std::move(entry))});
}

void Transaction::advance() {
  if (advanced_ == records_.size()) return;
  State& next = steps_.emplace_back(*state_);
  std::vector<Change> unused;
  for (; advanced_ < records_.size(); ++advanced_) apply(next, records_[advanced_], unused);
  state_ = &next;
}

void Transaction::settle() {
  advance();
  while (steps_.size() > 1) steps_.pop_front();
}

Transaction::Savepoint Transaction::savepoint() {
  advance();
  return {*state_, records_.size()};
}

void Transaction::roll_back(const Savepoint& savepoint) {
  if (records_.size() == savepoint.records) return;
  records_.resize(savepoint.records);
  advanced_ = savepoint.records;
  last_audit_ = savepoint.state.audit_sequence;
  state_ = &steps_.emplace_back(savepoint.state);
}

}  // namespace tenet::registry
