#include "store/sqlite/database.h"

#include <system_error>

#include <sqlite3.h>

#include "base/text.h"

namespace tenet::store {
namespace {

Failure failure_of(sqlite3* connection) {
  const int primary = sqlite3_errcode(connection) & 0xFF;
  const int system = sqlite3_system_errno(connection);
  if ((primary != SQLITE_IOERR && primary != SQLITE_CANTOPEN) || system == 0) {
    return fail(Code::store_failed, "{}", sqlite3_errmsg(connection));
  }
  return fail(Code::store_failed, "{} ({})", sqlite3_errmsg(connection),
              std::generic_category().message(system));
}

// To SQLite a null pointer is NULL, not an empty value.
const char* start_of(std::string_view bytes) { return bytes.empty() ? "" : bytes.begin(); }

}  // namespace

void Statement::Finalize::operator()(sqlite3_stmt* statement) const { sqlite3_finalize(statement); }

void Statement::bind(int index, int64_t value) { sqlite3_bind_int64(handle_.get(), index, value); }

void Statement::bind(int index, std::string_view text) {
  TENET_ASSERT(sqlite3_bind_text64(handle_.get(), index, start_of(text), text.size(), SQLITE_STATIC,
                                   SQLITE_UTF8) == SQLITE_OK);
}

void Statement::bind(int index, Blob blob) {
  sqlite3_bind_blob64(handle_.get(), index, start_of(blob.bytes), blob.bytes.size(), SQLITE_STATIC);
}

void Statement::bind(int index, std::nullopt_t) { sqlite3_bind_null(handle_.get(), index); }

bool Statement::step(Status& status) {
  const int code = sqlite3_step(handle_.get());
  if (code != SQLITE_ROW && code != SQLITE_DONE) {
    status = failure_of(sqlite3_db_handle(handle_.get()));
  }
  return code == SQLITE_ROW;
}

void Statement::reset() { sqlite3_reset(handle_.get()); }

int64_t Statement::integer(int column) const { return sqlite3_column_int64(handle_.get(), column); }

std::string_view Statement::bytes(int column) const {
  sqlite3_value* value = sqlite3_column_value(handle_.get(), column);
  const void* start = sqlite3_value_blob(value);
  return {static_cast<const char*>(start), static_cast<size_t>(sqlite3_value_bytes(value))};
}

void Database::Close::operator()(sqlite3* connection) const { sqlite3_close_v2(connection); }

Result<Database> Database::open(const std::string& path, Access access) {
  // Its memory statistics take a global lock for each allocation.
  [[maybe_unused]] static const int configured = sqlite3_config(SQLITE_CONFIG_MEMSTATUS, 0);
  const int flags =
      access == Access::read ? SQLITE_OPEN_READONLY : SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE;
  sqlite3* connection = nullptr;
  const int code = sqlite3_open_v2(path.c_str(), &connection, flags | SQLITE_OPEN_NOMUTEX, nullptr);
  Database database;
  database.handle_.reset(connection);
  if (code != SQLITE_OK) return failure_of(connection);
  sqlite3_busy_timeout(connection, 5000);
  database.checkpoint_on_close(false);
  return database;
}

Status Database::execute(const char* sql) {
  if (sqlite3_exec(handle_.get(), sql, nullptr, nullptr, nullptr) == SQLITE_OK) return {};
  return failure_of(handle_.get());
}

Result<Statement> Database::prepare(const char* sql) {
  sqlite3_stmt* prepared = nullptr;
  if (sqlite3_prepare_v2(handle_.get(), sql, -1, &prepared, nullptr) != SQLITE_OK) {
    return failure_of(handle_.get());
  }
  Statement statement;
  statement.handle_.reset(prepared);
  return statement;
}

Result<std::string> Database::text(const char* sql) {
  TENET_ASSIGN(Statement statement, prepare(sql));
  Status status;
  if (statement.step(status)) return std::string(statement.bytes(0));
  TENET_TRY(status);
  return std::string();
}

Result<int64_t> Database::integer(const char* sql) {
  TENET_ASSIGN(const std::string digits, text(sql));
  return parse_integer<int64_t>(digits).value_or(0);
}

int64_t Database::last_row() const { return sqlite3_last_insert_rowid(handle_.get()); }

int Database::last_code() const { return sqlite3_extended_errcode(handle_.get()); }

bool Database::in_transaction() const { return sqlite3_get_autocommit(handle_.get()) == 0; }

void Database::checkpoint_on_close(bool wanted) {
  sqlite3_db_config(handle_.get(), SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, wanted ? 0 : 1, nullptr);
}

}  // namespace tenet::store
