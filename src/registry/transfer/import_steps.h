// The two halves of an import: versions with their IDs, and everything that is an Entry.
#pragma once

#include <map>
#include <set>

#include "registry/transfer/import.h"

namespace tenet::registry {

// One run over one batch.
struct ImportRun {
  Transaction& txn;
  const ImportOptions& options;
  bool audits_each_change = false;  // Unless an export brings the trail that tells of them.
  bool is_own_export = false;       // This very store made it.
  ImportOutcome outcome;

  void change(Record record, api::AuditEntry audit = {});
  // `difference` names something that is otherwise here. True if it is to be replaced.
  bool settle_difference(std::string difference);
};

class VersionImport {
 public:
  explicit VersionImport(ImportRun& run) : run_(run), txn_(run.txn) {}

  // `outline` is that of the item's body alone.
  Status add(const VersionItem& item, const Outline& outline);
  void keep(const KeepOutline& purged);
  void erase(const EraseItem& item);

 private:
  struct Content {
    Ref<Body> body;
    Outline outline;
  };

  Result<Content> findable_content(const VersionItem& item, const Outline& outline);
  // Null if the ID stands for other content here.
  Ref<Schema> schema_for(const VersionItem& item, Content content);
  void put(const SubjectName& subject, const Version& version, std::string action);
  [[nodiscard]] const Version* find(const VersionName& name) const;
  void settle();

  ImportRun& run_;
  Transaction& txn_;
  // What the transaction's state does not show yet. Advancing it for each version would be slow.
  std::map<VersionName, Version> new_versions_;
  std::map<SchemaKey, Ref<Schema>> new_schemas_;
  std::set<SubjectName> new_contexts_;
};

Status import_entry(ImportRun& run, const Entry& entry);

}  // namespace tenet::registry
