#include "store/sqlite/layout.h"

#include <span>

#include <tenet/guid.h>

namespace tenet::store {
namespace {

constexpr int64_t application_id = 0x544E4554;  // "TNET"

// `schemas` and `versions` are narrow and kept in the order in which start-up wants them; the
// bodies, which are most of the bytes, are read one at a time when first asked for.
constexpr const char* first_tables = R"(
  CREATE TABLE about (name TEXT PRIMARY KEY, value TEXT NOT NULL) STRICT, WITHOUT ROWID;
  CREATE TABLE schemas (
    context TEXT, id INTEGER, guid BLOB NOT NULL, format INTEGER NOT NULL, shape INTEGER NOT NULL,
    meaning INTEGER NOT NULL, refs TEXT, body INTEGER,
    PRIMARY KEY (context, id)) STRICT, WITHOUT ROWID;
  CREATE TABLE bodies (row INTEGER PRIMARY KEY, checksum BLOB NOT NULL, json TEXT NOT NULL) STRICT;
  CREATE TABLE versions (
    subject TEXT, version INTEGER, id INTEGER NOT NULL, registered INTEGER NOT NULL,
    deleted INTEGER NOT NULL, PRIMARY KEY (subject, version)) STRICT, WITHOUT ROWID;
  CREATE TABLE entries (
    kind TEXT, name TEXT, json TEXT NOT NULL, PRIMARY KEY (kind, name)) STRICT, WITHOUT ROWID;
)";

constexpr const char* checkpoint_tables =
    "CREATE TABLE notes (name BLOB PRIMARY KEY, value BLOB NOT NULL) STRICT;";

// What each later format version adds.
constexpr std::array upgrades = {R"(
  CREATE TABLE audit (
    sequence INTEGER PRIMARY KEY, time INTEGER NOT NULL, subject TEXT NOT NULL,
    json TEXT NOT NULL) STRICT;
  CREATE INDEX audit_by_subject ON audit (subject);
)"};
constexpr int64_t format_version = 1 + upgrades.size();

std::string upgrades_after(int64_t version) {
  std::string sql;
  for (const char* step : std::span(upgrades).subspan(version - 1)) sql += step;
  return sql + fmt::format("PRAGMA user_version = {};", format_version);
}

std::string_view name_of(Role role) { return role == Role::store ? "store" : "checkpoint"; }

Status create(Database& database, Role role) {
  const std::string sql = fmt::format(
      "BEGIN; {} {} INSERT INTO about VALUES ('role', '{}'), ('id', '{}');"
      "PRAGMA application_id = {}; {} COMMIT;",
      first_tables, role == Role::checkpoint ? checkpoint_tables : "", name_of(role),
      Guid::random().text(), application_id, upgrades_after(1));
  return database.execute(sql.c_str());
}

Status require_role(Database& database, Role role) {
  TENET_ASSIGN(const std::string found,
               database.text("SELECT value FROM about WHERE name = 'role'"));
  if (found == name_of(role)) return {};
  return fail(
      Code::store_failed, "{}",
      role == Role::store
          ? "it is the checkpoint of a registry on Kafka. Pass --kafka, or another --data"
          : "it holds a registry of its own, not a checkpoint of Kafka. Pass another --data; "
            "`tenet migrate` copies one registry to another");
}

}  // namespace

Status prepare_layout(Database& database, Role role) {
  TENET_ASSIGN(const int64_t application, database.integer("PRAGMA application_id"));
  TENET_ASSIGN(const int64_t version, database.integer("PRAGMA user_version"));
  TENET_ASSIGN(const int64_t objects, database.integer("SELECT count(*) FROM sqlite_schema"));
  const bool is_new = application == 0 && version == 0 && objects == 0;
  if (!is_new && application != application_id) {
    return fail(Code::store_failed, "it is not a Tenet store");
  }
  if (!is_new && (version < 1 || version > format_version)) {
    return fail(Code::store_failed,
                "it has format version {}, and this release reads up to {}; use a newer Tenet",
                version, format_version);
  }
  if (!is_new) TENET_TRY(require_role(database, role));
  // Writes wait for a checkpoint. With a WAL of 32 MiB, not 4, it copies each often-written page
  // an eighth as often.
  TENET_TRY(
      database.execute("PRAGMA synchronous = FULL; PRAGMA wal_autocheckpoint = 8000;"
                       "PRAGMA cache_size = -8000; PRAGMA temp_store = MEMORY"));
  TENET_ASSIGN(const std::string journal, database.text("PRAGMA journal_mode = WAL"));
  if (journal != "wal") return fail(Code::store_failed, "its file system cannot hold a WAL");
  return is_new ? create(database, role) : Status();
}

Status upgrade_layout(Database& database) {
  TENET_ASSIGN(const int64_t version, database.integer("PRAGMA user_version"));
  if (version == format_version) return {};
  return database.execute(fmt::format("BEGIN; {} COMMIT;", upgrades_after(version)).c_str());
}

}  // namespace tenet::store
