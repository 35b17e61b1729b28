// The SQLite file in a data folder: a single node's store, or the checkpoint of a node on Kafka.
#pragma once

#include <filesystem>
#include <mutex>
#include <span>

#include "store/sqlite/audit_reader.h"
#include "store/sqlite/data_folder.h"
#include "store/sqlite/layout.h"

namespace tenet::store {

// The two `read_` methods are safe on any thread, and the rest are for one at a time.
class StoreFile {
 public:
  // Creates the folder and the file if need be. Fails if another process has them, or if the file
  // has the other role.
  static Result<std::unique_ptr<StoreFile>> open(const std::filesystem::path& folder, Role role);
  ~StoreFile();

  // Everything but the bodies and the audit trail.
  Result<registry::State> load();
  // Until this call the file is left as it was found. The methods below need it.
  Status prepare_to_write();

  Result<int64_t> last_audit_sequence();
  // Inside the caller's transaction.
  Status write(std::span<const registry::Change> changes);
  Result<Ref<registry::Body>> read_body(const registry::Schema& schema);
  Result<std::vector<api::AuditEntry>> read_audit(const AuditQuery& query) {
    return audit_.read(query);
  }

  // The connection that writes.
  Database& database() { return writing_; }

  // Names the file in a failure.
  template <class T>
  Result<T> refusing(Result<T> result) const {
    if (result) return result;
    return fail(Code::store_failed, "Cannot open the store {}: {}", path_, result.error().message);
  }

 private:
  class RowWriter;

  StoreFile(DataFolder folder, std::string path);
  Status connect(Role role);

  // Closed from the last up: the writing connection folds the WAL in only if it is the last open.
  DataFolder folder_;
  std::string path_;
  Database writing_;
  std::unique_ptr<RowWriter> rows_;
  std::mutex reading_mutex_;
  Database reading_;
  Statement find_body_;
  AuditReader audit_;
};

}  // namespace tenet::store
