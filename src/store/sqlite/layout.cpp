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

Status create(Database& database) {
  const std::string sql = fmt::format(
      "BEGIN; {} INSERT INTO about VALUES ('role', 'store'), ('id', '{}');"
      "PRAGMA application_id = {}; {} COMMIT;",
      first_tables, Guid::random().text(), application_id, upgrades_after(1));
  return database.execute(sql.c_str());
}

}  // namespace

Status prepare_layout(Database& database) {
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
  // With a WAL of 8 MiB, not 4, a checkpoint copies each often-written page half as often.
  TENET_TRY(
      database.execute("PRAGMA synchronous = FULL; PRAGMA wal_autocheckpoint = 2000;"
                       "PRAGMA cache_size = -8000; PRAGMA temp_store = MEMORY"));
  TENET_ASSIGN(const std::string journal, database.text("PRAGMA journal_mode = WAL"));
  if (journal != "wal") return fail(Code::store_failed, "its file system cannot hold a WAL");
  return is_new ? create(database) : Status();
}

Status upgrade_layout(Database& database) {
  TENET_ASSIGN(const int64_t version, database.integer("PRAGMA user_version"));
  if (version == format_version) return {};
  return database.execute(fmt::format("BEGIN; {} COMMIT;", upgrades_after(version)).c_str());
}

}  // namespace tenet::store
