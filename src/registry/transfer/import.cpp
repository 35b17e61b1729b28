#include <map>
#include <set>

#include <fmt/format.h>

#include "registry/transfer/hold.h"
#include "registry/transfer/import_steps.h"

namespace tenet::registry {
namespace {

// By the place of each version in the batch, whose address stands for its content within a request.
Result<const std::vector<Outline>*> outlines_of(Facts& facts, const ImportBatch& batch) {
  const auto compute = [&]() -> Result<std::vector<Outline>> {
    std::vector<Outline> outlines(batch.items.size());
    for (size_t i = 0; i < outlines.size(); ++i) {
      const auto* version = std::get_if<VersionItem>(&batch.items[i]);
      if (version == nullptr) continue;
      const api::Attributes& attributes = version->body->attributes();
      const std::string text = version->body->text();
      // A given GUID is kept: it is what records carry in their headers.
      outlines[i] = {version->guid ? *version->guid : api::guid_of(attributes, text),
                     meaning_of(*version->body), shape_of(attributes, text), attributes.format};
    }
    return outlines;
  };
  const auto address = reinterpret_cast<uintptr_t>(&batch);
  return facts.remember<std::vector<Outline>>(fmt::format("outlines:{}", address), compute);
}

std::string unnumbered(api::AuditEntry entry) {
  entry.sequence = 0;
  return api::to_json(entry);
}

// An entry can come back from another registry, under another number. This finds those of the
// batch after `taken` that the trail had before the transfer, and gives their numbers in the batch.
Result<std::set<int64_t>> find_returned(const ImportBatch& batch, int64_t taken,
                                        const Transfer& transfer, const WalkAudit& walk_audit) {
  std::multimap<std::string, int64_t> arriving;
  AuditSpan span{transfer.audit_sequence, INT64_MAX, 0};
  for (const Item& item : batch.items) {
    const auto* entry = std::get_if<api::AuditEntry>(&item);
    if (entry == nullptr || entry->sequence <= taken) continue;
    arriving.emplace(unnumbered(*entry), entry->sequence);
    span.since_ms = std::min(span.since_ms, entry->time_ms);
    span.until_ms = std::max(span.until_ms, entry->time_ms);
  }
  std::set<int64_t> returned;
  if (arriving.empty()) return returned;
  TENET_TRY(walk_audit(span, [&](const api::AuditEntry& own) {
    if (const auto same = arriving.extract(unnumbered(own))) returned.insert(same.mapped());
  }));
  return returned;
}

class Importer {
 public:
  Importer(ImportRun& run, const Transfer& transfer, const ImportTarget& target)
      : run_(run), target_(target), versions_(run), audit_note_("audit:" + run.options.store) {
    const std::string* note = run.txn.state().extra(transfer_kind, audit_note_);
    last_audit_ = parse_integer<int64_t>(note != nullptr ? *note : "").value_or(0);
    run.is_own_export = run.options.store == target.store;
    // An older copy of the store has its ID, and only the beginning of its trail.
    if (run.is_own_export) last_audit_ = std::max(last_audit_, transfer.audit_sequence);
    run.audits_each_change = transfer.kind == TransferKind::migration || last_audit_ > 0;
  }

  Status look_for_returned(const ImportBatch& batch, const Transfer& transfer) {
    if (transfer.audit_sequence == 0) return {};
    TENET_ASSIGN(
        returned_,
        run_.txn.facts().remember<std::set<int64_t>>(
            fmt::format("returned:{}:{}:{}", fmt::ptr(&batch), last_audit_,
                        transfer.audit_sequence),
            [&] { return find_returned(batch, last_audit_, transfer, target_.walk_audit); }));
    return {};
  }

  Status add(const Item& item, const Outline& outline) {
    if (const auto* version = std::get_if<VersionItem>(&item))
      return versions_.add(*version, outline);
    if (const auto* entry = std::get_if<Entry>(&item)) return add_entry(*entry);
    if (const auto* ids = std::get_if<IdsItem>(&item)) raise_floor(*ids);
    if (const auto* erase = std::get_if<EraseItem>(&item)) versions_.erase(*erase);
    if (const auto* purged = std::get_if<KeepOutline>(&item)) versions_.keep(*purged);
    if (const auto* audit = std::get_if<api::AuditEntry>(&item)) add_audit(*audit);
    return {};
  }

  void finish() {
    if (!has_new_audit_) return;
    run_.txn.add(PutExtra{{std::string(transfer_kind), audit_note_, std::to_string(last_audit_)}});
  }

 private:
  Status add_entry(const Entry& entry) {
    if (target_.has_sign_in || !is_access_kind(entry.kind)) return import_entry(run_, entry);
    return fail(Code::not_configured,
                "The export has users or rules, and this registry is open to everyone. Start it "
                "with --auth, or import with --without-users");
  }

  // The gap takes at most half of the IDs that are left.
  void raise_floor(const IdsItem& ids) {
    const int32_t floor =
        ids.highest + std::min(run_.options.id_gap, (highest_number - ids.highest) / 2);
    const int32_t present = run_.txn.state().highest_id(ids.context);
    if (floor > present) run_.change(RaiseIdFloor{ids.context, floor});
    run_.outcome.next_ids[std::string(ids.context.context_label())] =
        int64_t{std::max(floor, present)} + 1;
  }

  // Entries get the next numbers of this trail. Each store's are taken only once.
  void add_audit(const api::AuditEntry& entry) {
    if (entry.sequence <= last_audit_) return;
    last_audit_ = entry.sequence;
    has_new_audit_ = true;
    if (returned_ != nullptr && returned_->contains(entry.sequence)) return;
    run_.txn.audit(entry);
    ++run_.outcome.changes;
  }

  ImportRun& run_;
  const ImportTarget& target_;
  VersionImport versions_;
  std::string audit_note_;
  int64_t last_audit_ = 0;
  const std::set<int64_t>* returned_ = nullptr;
  bool has_new_audit_ = false;
};

}  // namespace

void ImportRun::change(Record record, api::AuditEntry audit) {
  txn.add(std::move(record));
  ++outcome.changes;
  if (audits_each_change && !audit.action.empty()) txn.audit(std::move(audit));
}

bool ImportRun::settle_difference(std::string difference) {
  if (options.existing == Existing::replace) return true;
  (options.existing == Existing::keep ? outcome.kept : outcome.conflicts)
      .push_back(std::move(difference));
  return false;
}

Result<ImportBatch> ImportBatch::from_json(const json::Value& body) {
  ImportBatch batch;
  TENET_TRY(api::read(body, batch.options));
  if (batch.options.id_gap < 0) return fail(Code::unprocessable, "idGap cannot be negative");
  const json::Value* items = body.find("items");
  if (items == nullptr || items->if_array() == nullptr) {
    return fail(Code::unprocessable, "The body needs an array 'items'");
  }
  batch.items.reserve(items->if_array()->size());
  for (const json::Value& object : *items->if_array()) {
    Result<Item> item = read_item(object);
    if (!item) {
      return fail(Code::unprocessable, "Cannot import {}: {}", excerpt(json::to_text(object), 60),
                  item.error().message);
    }
    batch.items.push_back(std::move(*item));
  }
  return batch;
}

Result<ImportOutcome> import_batch(Transaction& txn, const ImportBatch& batch,
                                   const ImportTarget& target) {
  TENET_ASSIGN(Transfer transfer, transfer_of_run(txn.state(), batch.options.run));
  TENET_ASSIGN(const std::vector<Outline>* outlines, outlines_of(txn.facts(), batch));
  ImportRun run{txn, batch.options};
  Importer importer(run, transfer, target);
  TENET_TRY(importer.look_for_returned(batch, transfer));
  for (size_t i = 0; i < batch.items.size(); ++i) {
    TENET_TRY(importer.add(batch.items[i], (*outlines)[i]));
  }
  importer.finish();

  if (batch.options.dry_run) {
    std::ignore = txn.take_records();
  } else if (!run.outcome.conflicts.empty()) {
    return fail(Code::not_permitted, "Nothing is overwritten, but {}",
                run.outcome.conflicts.front());
  } else if (run.outcome.changes > 0) {
    transfer.changes += run.outcome.changes;
    continue_transfer(txn, transfer);
  }
  return std::move(run.outcome);
}

}  // namespace tenet::registry
