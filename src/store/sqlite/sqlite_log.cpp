#include "store/sqlite/sqlite_log.h"

#include <mutex>

#include <sqlite3.h>

#include "base/digest.h"
#include "store/sqlite/audit_reader.h"
#include "store/sqlite/data_folder.h"
#include "store/sqlite/issue_mark.h"
#include "store/sqlite/layout.h"
#include "store/sqlite/load.h"

namespace tenet::store {
namespace {

using registry::Body;
using registry::Schema;

// SQLite has no page checksums, and a flipped bit must not give an ID another meaning.
std::string checksum_of(const registry::SchemaKey& key, std::string_view json) {
  const std::string name = fmt::format("{}{}", key.context.text(), key.id);
  return std::string(bytes_of(sha256({name, json})).substr(0, 8));
}

bool has_content(const std::string& path) {
  std::error_code absent;
  return std::filesystem::file_size(path, absent) > 0 && !absent;
}

// Turns each Change into its rows.
class RowWriter {
 public:
  explicit RowWriter(Database& database) : database_(database) {}

  Status prepare() {
    const std::initializer_list<std::pair<Statement*, const char*>> statements = {
        {&add_body_, "INSERT INTO bodies (checksum, json) VALUES (?, ?)"},
        {&put_schema_, "REPLACE INTO schemas VALUES (?, ?, ?, ?, ?, ?, ?, ?)"},
        {&erase_body_,
         "DELETE FROM bodies WHERE row = (SELECT body FROM schemas WHERE context = ? AND id = ?)"},

        {&put_version_, "REPLACE INTO versions VALUES (?, ?, ?, ?, ?)"},
        {&erase_version_, "DELETE FROM versions WHERE subject = ? AND version = ?"},
        {&add_audit_, "REPLACE INTO audit VALUES (?, ?, ?, ?)"},
        {&put_entry_, "REPLACE INTO entries VALUES (?, ?, ?)"},
        {&erase_entry_, "DELETE FROM entries WHERE kind = ? AND name = ?"}};
    for (const auto& [statement, sql] : statements) {
      TENET_ASSIGN(*statement, database_.prepare(sql));
    }
    return {};
  }

  Status operator()(const registry::AddedSchema& added) {
    const Schema& schema = *added.schema;
    const Body& body = *schema.body();
    TENET_TRY(add_body_.run(Blob{checksum_of(schema.key(), body.json())}, body.json()));
    std::optional<std::string> references;
    if (!schema.targets().empty()) references = api::to_json(body.attributes().references);
    return put_schema(schema.key(), schema.outline(), references, database_.last_row());
  }

  Status operator()(const registry::PurgedSchema& purged) {
    TENET_TRY(erase_body_.run(purged.key.context.text(), purged.key.id));
    return put_schema(purged.key, purged.outline, std::nullopt, std::nullopt);
  }

  Status operator()(const registry::PutVersion& put) {
    const registry::Version& version = put.version;
    return put_version_.run(put.subject.text(), version.number, version.schema->id(),
                            version.registered.time_since_epoch().count(), version.deleted ? 1 : 0);
  }

  Status operator()(const registry::EraseVersion& erase) {
    return erase_version_.run(erase.name.subject.text(), erase.name.number);
  }

  Status operator()(const registry::Entry& entry) {
    return entry.json ? put_entry_.run(entry.kind, entry.name, *entry.json)
                      : erase_entry_.run(entry.kind, entry.name);
  }

  Status operator()(const registry::AddAudit& add) {
    const api::AuditEntry& entry = *add.entry;
    return add_audit_.run(entry.sequence, entry.time_ms, entry.subject, api::to_json(entry));
  }

 private:
  Status put_schema(const registry::SchemaKey& key, const registry::Outline& outline,
                    const std::optional<std::string>& references, std::optional<int64_t> body_row) {
    return put_schema_.run(key.context.text(), key.id, Blob{bytes_of(outline.guid)},
                           static_cast<int64_t>(outline.format), outline.shape,
                           static_cast<int64_t>(outline.meaning), references, body_row);
  }

  Database& database_;
  Statement add_body_, put_schema_, erase_body_, add_audit_;
  Statement put_version_, erase_version_, put_entry_, erase_entry_;
};

class SqliteLog final : public Log {
 public:
  SqliteLog(DataFolder folder, const std::filesystem::path& path)
      : folder_(std::move(folder)), path_(path / "tenet.db"), mark_(path / "ids-issued") {}

  Status open() { return refusing(connect()); }

  Result<registry::State> load() override {
    TENET_ASSIGN(registry::State state, refusing(load_state(writing_)));
    TENET_TRY(refusing(mark_.check(state.schemas.size())));
    TENET_TRY(refusing(upgrade_layout(writing_)));
    TENET_TRY(refusing(rows_.prepare()));
    TENET_TRY(refusing(audit_.open(path_)));
    TENET_ASSIGN(state.audit_sequence,
                 refusing(writing_.integer("SELECT max(sequence) FROM audit")));
    writing_.checkpoint_on_close(true);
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

  Result<Ref<Body>> read_body(const Schema& schema) override {
    const registry::SchemaKey& key = schema.key();
    std::string checksum;
    std::string json;
    const auto keep = [&](const Statement& row) {
      checksum = row.bytes(0);
      json = row.bytes(1);
      return Status();
    };
    std::unique_lock lock(reading_mutex_);
    const Status status = find_body_.each_row(keep, key.context.text(), key.id);
    lock.unlock();
    if (status && checksum.empty()) return Ref<Body>();
    if (status && checksum == checksum_of(key, json)) return Body::from_json(std::move(json));
    return fail(Code::store_failed, "Cannot read schema {} from the store: {}", key.id,
                status ? "its checksum is wrong" : status.error().message);
  }

  Result<std::vector<api::AuditEntry>> read_audit(const AuditQuery& query) override {
    return audit_.read(query);
  }

  [[nodiscard]] const std::string& id() const override { return id_; }

 private:
  template <class T>
  Result<T> refusing(Result<T> result) const {
    if (result) return result;
    return fail(Code::store_failed, "Cannot open the store {}: {}", path_, result.error().message);
  }

  // What a crash or a failed sync left in the WAL may be only in the page cache, and syncing again
  // would not write it. Copying it to the database does, before anything is built on it.
  Status settle_recovered() {
    if (recovered_is_durable_) return {};
    TENET_ASSIGN(const int64_t blocked, writing_.integer("PRAGMA wal_checkpoint(TRUNCATE)"));
    if (blocked != 0) return fail(Code::store_failed, "another program has the store open");
    recovered_is_durable_ = true;
    return {};
  }

  Status connect() {
    // SQLite would discard such a WAL, and begin a new store.
    if (has_content(path_ + "-wal") && !has_content(path_)) {
      return fail(Code::store_failed, "it is missing or empty, but its -wal file is not");
    }
    TENET_ASSIGN(writing_, Database::open(path_, Database::Access::write));
    TENET_TRY(prepare_layout(writing_));
    TENET_ASSIGN(id_, writing_.text("SELECT value FROM about WHERE name = 'id'"));
    TENET_ASSIGN(begin_, writing_.prepare("BEGIN IMMEDIATE"));
    TENET_ASSIGN(commit_, writing_.prepare("COMMIT"));
    TENET_ASSIGN(reading_, Database::open(path_, Database::Access::read));
    TENET_ASSIGN(find_body_, reading_.prepare("SELECT checksum, json FROM schemas JOIN bodies"
                                              " ON row = body WHERE context = ? AND id = ?"));
    return {};
  }

  Status write_rows(const Batch& batch) {
    TENET_TRY(begin_.run());
    for (const registry::Change& change : batch.changes) TENET_TRY(std::visit(rows_, change));
    return {};
  }

  // Closed from the last up: the writing connection folds the WAL in only if it is the last open.
  DataFolder folder_;
  std::string path_;
  IssueMark mark_;
  bool recovered_is_durable_ = false;
  std::string id_;
  Database writing_;
  RowWriter rows_{writing_};
  Statement begin_, commit_;
  std::mutex reading_mutex_;
  Database reading_;
  Statement find_body_;
  AuditReader audit_;
};

}  // namespace

Result<std::unique_ptr<Log>> open_sqlite_log(const std::filesystem::path& folder) {
  TENET_ASSIGN(DataFolder claimed, DataFolder::claim(folder));
  // An absolute path cannot be taken for a `file:` URI.
  auto log = std::make_unique<SqliteLog>(std::move(claimed), absolute(folder));
  TENET_TRY(log->open());
  return log;
}

}  // namespace tenet::store
