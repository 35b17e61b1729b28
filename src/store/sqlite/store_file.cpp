#include "store/sqlite/store_file.h"

#include "base/digest.h"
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

// SQLite would fill a short last page with zeros, and take a file of one byte for a new database.
// Only a crash while the WAL is being copied leaves such a page, and the WAL then still has it.
Status require_whole_pages(Database& database, const std::string& path) {
  if (!has_content(path) || has_content(path + "-wal")) return {};
  TENET_ASSIGN(const int64_t page_bytes, database.integer("PRAGMA page_size"));
  std::error_code unreadable;
  if (std::filesystem::file_size(path, unreadable) % static_cast<uintmax_t>(page_bytes) == 0) {
    return {};
  }
  return fail(Code::store_failed, "it has been cut short, or is not a Tenet store");
}

}  // namespace

// Turns each Change into its rows.
class StoreFile::RowWriter {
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

StoreFile::StoreFile(DataFolder folder, std::string path)
    : folder_(std::move(folder)),
      path_(std::move(path)),
      rows_(std::make_unique<RowWriter>(writing_)) {}

StoreFile::~StoreFile() = default;

Result<std::unique_ptr<StoreFile>> StoreFile::open(const std::filesystem::path& folder, Role role) {
  TENET_ASSIGN(DataFolder claimed, DataFolder::claim(folder));
  // An absolute path cannot be taken for a `file:` URI.
  std::unique_ptr<StoreFile> file(new StoreFile(std::move(claimed), absolute(folder) / "tenet.db"));
  TENET_TRY(file->refusing(file->connect(role)));
  return file;
}

Status StoreFile::connect(Role role) {
  // SQLite would discard such a WAL, and begin a new store.
  if (has_content(path_ + "-wal") && !has_content(path_)) {
    return fail(Code::store_failed, "it is missing or empty, but its -wal file is not");
  }
  TENET_ASSIGN(writing_, Database::open(path_, Database::Access::write));
  TENET_TRY(require_whole_pages(writing_, path_));
  TENET_TRY(prepare_layout(writing_, role));
  TENET_ASSIGN(reading_, Database::open(path_, Database::Access::read));
  TENET_ASSIGN(find_body_, reading_.prepare("SELECT checksum, json FROM schemas JOIN bodies"
                                            " ON row = body WHERE context = ? AND id = ?"));
  return {};
}

Result<registry::State> StoreFile::load() { return refusing(load_state(writing_)); }

Status StoreFile::prepare_to_write() {
  TENET_TRY(refusing(upgrade_layout(writing_)));
  TENET_TRY(refusing(rows_->prepare()));
  TENET_TRY(refusing(audit_.open(path_)));
  writing_.checkpoint_on_close(true);
  return {};
}

Result<int64_t> StoreFile::last_audit_sequence() {
  return refusing(writing_.integer("SELECT max(sequence) FROM audit"));
}

Status StoreFile::write(std::span<const registry::Change> changes) {
  for (const registry::Change& change : changes) TENET_TRY(std::visit(*rows_, change));
  return {};
}

Result<Ref<Body>> StoreFile::read_body(const Schema& schema) {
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

}  // namespace tenet::store
