#include "store/sqlite/audit_reader.h"

#include "json/parse.h"

namespace tenet::store {

Status AuditReader::open(const std::string& path) {
  TENET_ASSIGN(database_, Database::open(path, Database::Access::read));
  return {};
}

Result<std::vector<api::AuditEntry>> AuditReader::read(const AuditQuery& query) {
  const std::string sql = fmt::format(
      "SELECT json FROM audit WHERE {} AND sequence BETWEEN ? AND ? AND time BETWEEN ? AND ?"
      " ORDER BY sequence {} LIMIT ?",
      query.subject ? "subject = ?" : "? IS NULL", query.newest_first ? "DESC" : "ASC");
  std::vector<api::AuditEntry> entries;
  const auto keep = [&](const Statement& row) -> Status {
    TENET_ASSIGN(const json::Value json, json::parse(row.bytes(0)));
    return api::read(json, entries.emplace_back());
  };
  const std::lock_guard lock(mutex_);
  TENET_ASSIGN(Statement rows, database_.prepare(sql.c_str()));
  const Status status = rows.each_row(keep, query.subject, query.first, query.last, query.since_ms,
                                      query.until_ms, static_cast<int64_t>(query.limit));
  if (status) return entries;
  return fail(Code::store_failed, "Cannot read the audit trail: {}", status.error().message);
}

}  // namespace tenet::store
