// Stores a batch of an open transfer's items. What is there already is skipped, so any batch may be
// sent again. Modes and compatibility do not apply, and text is stored as it is given.
#pragma once

#include "registry/transaction.h"
#include "registry/transfer/item.h"

namespace tenet::registry {

// What to do where a setting, or whether a version is deleted, is otherwise here. An ID or a
// version with other content is always a conflict.
enum class Existing { refuse, keep, replace };

constexpr auto names_of(Existing) {
  return std::to_array<std::string_view>({"refuse", "keep", "replace"});
}

struct ImportOptions {
  std::string run;
  bool dry_run = false;  // Lists the conflicts instead of failing on one, and changes nothing.
  Existing existing = Existing::refuse;
  int32_t id_gap = 0;
  std::string store;  // Of the export.
};

constexpr auto members_of(api::Of<ImportOptions>) {
  using api::Member;
  return std::tuple{Member{"run", &ImportOptions::run}, Member{"dryRun", &ImportOptions::dry_run},
                    Member{"existing", &ImportOptions::existing},
                    Member{"idGap", &ImportOptions::id_gap},
                    Member{"store", &ImportOptions::store}};
}

struct ImportBatch {
  ImportOptions options;
  std::vector<Item> items;

  static Result<ImportBatch> from_json(const json::Value& body);
};

struct ImportOutcome {
  int64_t versions = 0;  // Added.
  int64_t changes = 0;   // Of any kind.
  std::vector<std::string> conflicts;
  std::vector<std::string> kept;  // What stays as it is here, though the source differs.
  // By context; only for those of the batch's `ids` items.
  api::StringMap<int64_t> next_ids;
};

constexpr auto members_of(api::Of<ImportOutcome>) {
  using api::Member;
  return std::tuple{
      Member{"versions", &ImportOutcome::versions}, Member{"changes", &ImportOutcome::changes},
      Member{"conflicts", &ImportOutcome::conflicts}, Member{"kept", &ImportOutcome::kept},
      Member{"nextIds", &ImportOutcome::next_ids}};
}

// The entries of a registry's audit trail up to `last`, whose times lie within the bounds.
struct AuditSpan {
  int64_t last = 0;
  int64_t since_ms = 0;
  int64_t until_ms = 0;
};
using WalkAudit = std::function<Status(const AuditSpan&,
                                       const std::function<void(const api::AuditEntry&)>& visit)>;

// About the registry that takes the items.
struct ImportTarget {
  std::string_view store;
  bool has_sign_in = false;
  WalkAudit walk_audit;
};

Result<ImportOutcome> import_batch(Transaction& txn, const ImportBatch& batch,
                                   const ImportTarget& target);

}  // namespace tenet::registry
