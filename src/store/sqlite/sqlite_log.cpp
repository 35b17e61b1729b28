#include "store/sqlite/sqlite_log.h"

#include <sqlite3.h>

#include "store/sqlite/issue_mark.h"
#include "store/sqlite/store_file.h"

namespace tenet::store {
namespace {

IssueMark mark_in(const std::filesystem::path& folder) {
  return IssueMark(absolute(folder) / "ids-issued");
}

// Opening would begin a new store in the place of the lost one.
Status require_not_lost(const std::filesystem::path& folder) {
  const std::filesystem::path path = absolute(folder) / "tenet.db";
  std::error_code absent;
  if (file_size(path, absent) > 0 && !absent) return {};
  const Status complete = mark_in(folder).check(0);
  if (complete) return {};
  return fail(Code::store_failed, "Cannot open the store {}, which is missing or empty: {}",
              path.string(), complete.error().message);
}

class SqliteLog final : public Log {
 public:
  SqliteLog(std::unique_ptr<StoreFile> file, const std::filesystem::path& folder)
      : file_(std::move(file)), mark_(mark_in(folder)) {}

  Status open() { return file_->refusing(prepare()); }

  Result<registry::State> load() override {
    TENET_ASSIGN(registry::State state, file_->load());
    TENET_TRY(file_->refusing(mark_.check(state.schemas.size())));
    TENET_TRY(file_->prepare_to_write());
    TENET_ASSIGN(state.audit_sequence, file_->last_audit_sequence());
    // On a full disk this fails; reads can still be served, and `append` tries again.
    std::ignore = settle_recovered();
    return state;
  }

  Outcome append(const Batch& batch) override {
    Status status = settle_recovered().and_then([&] { return write_rows(batch); });
    bool may_be_stored = false;
    if (status) {
      status = commit_.run();
      if (status) {
        mark_.set(batch.ids_issued);
        return {};
      }
      // A commit counts only once its last frame is whole in the WAL, so a failed write cannot
      // have stored it. Any later failure, of the sync above all, may have.
      may_be_stored =
          writing_.last_code() != SQLITE_FULL && writing_.last_code() != SQLITE_IOERR_WRITE;
    }
    if (writing_.in_transaction() && !writing_.execute("ROLLBACK")) may_be_stored = true;
    return {may_be_stored ? Outcome::Kind::unknown : Outcome::Kind::not_written,
            status.error().message};
  }

  Result<Ref<registry::Body>> read_body(const registry::Schema& schema) override {
    return file_->read_body(schema);
  }

  Result<std::vector<api::AuditEntry>> read_audit(const AuditQuery& query) override {
    return file_->read_audit(query);
  }

  [[nodiscard]] const std::string& id() const override { return id_; }

 private:
  // What a crash or a failed sync left in the WAL may be only in the page cache, and syncing again
  // would not write it. Copying it to the database does, before anything is built on it.
  Status settle_recovered() {
    if (recovered_is_durable_) return {};
    TENET_ASSIGN(const int64_t blocked, writing_.integer("PRAGMA wal_checkpoint(TRUNCATE)"));
    if (blocked != 0) return fail(Code::store_failed, "another program has the store open");
    recovered_is_durable_ = true;
    return {};
  }

  Status prepare() {
    TENET_ASSIGN(id_, writing_.text("SELECT value FROM about WHERE name = 'id'"));
    TENET_ASSIGN(begin_, writing_.prepare("BEGIN IMMEDIATE"));
    TENET_ASSIGN(commit_, writing_.prepare("COMMIT"));
    return {};
  }

  Status write_rows(const Batch& batch) {
    TENET_TRY(begin_.run());
    return file_->write(batch.changes);
  }

  std::unique_ptr<StoreFile> file_;
  Database& writing_ = file_->database();
  IssueMark mark_;
  bool recovered_is_durable_ = false;
  std::string id_;
  Statement begin_, commit_;
};

}  // namespace

Result<std::unique_ptr<Log>> open_sqlite_log(const std::filesystem::path& folder) {
  TENET_TRY(require_not_lost(folder));
  TENET_ASSIGN(std::unique_ptr<StoreFile> file, StoreFile::open(folder, Role::store));
  auto log = std::make_unique<SqliteLog>(std::move(file), folder);
  TENET_TRY(log->open());
  return log;
}

}  // namespace tenet::store
