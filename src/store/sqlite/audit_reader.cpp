#include "store/sqlite/audit_reader.h"

#include "json/parse.h"

namespace tenet::store {

Status AuditReader::open(const std::string& path) {
  TENET_ASSIGN(database_, Database::open(path, Database::Access::read));
  return {};
}

Result<std::vector<api::AuditEntry>> AuditReader::read(const AuditQuery& query) {
  const std::lock_guard lock(mutex_);
  auto entries = narrowed(query).and_then([&](const AuditQuery& it) { return select(it); });
  if (entries) return entries;
  return fail(Code::store_failed, "Cannot read the audit trail: {}", entries.error().message);
}

// Times have no index, and an import or a change of the clock puts them out of order.
Result<AuditQuery> AuditReader::narrowed(AuditQuery query) {
  if (query.since_ms == 0 && query.until_ms == AuditQuery::no_end) return query;
  if (query.subject) {
    TENET_ASSIGN(const bool is_long, has_long_trail(*query.subject));
    if (!is_long) return query;
  }
  TENET_TRY(summarise(query.last));
  int64_t first = AuditQuery::no_end;
  int64_t last = 0;
  for (const Stretch& stretch : stretches_) {
    if (stretch.latest_ms < query.since_ms || stretch.earliest_ms > query.until_ms) continue;
    first = std::min(first, stretch.first);
    last = stretch.last;
  }
  query.first = std::max(query.first, first);
  query.last = std::min(query.last, last);
  return query;
}

Result<bool> AuditReader::has_long_trail(const std::string& subject) {
  TENET_ASSIGN(Statement rows,
               database_.prepare("SELECT 1 FROM audit WHERE subject = ? LIMIT 1 OFFSET ?"));
  bool found = false;
  const auto note = [&](const Statement&) {
    found = true;
    return Status();
  };
  TENET_TRY(rows.each_row(note, std::string_view(subject), 2 * stretch_entries));
  return found;
}

Status AuditReader::summarise(int64_t last) {
  TENET_ASSIGN(Statement rows,
               database_.prepare("SELECT sequence, time FROM audit WHERE sequence > ?"
                                 " AND sequence <= ? ORDER BY sequence"));
  const auto add = [&](const Statement& row) {
    const int64_t sequence = row.integer(0);
    const int64_t time_ms = row.integer(1);
    if (stretches_.empty() || sequence - stretches_.back().first >= stretch_entries) {
      stretches_.push_back({sequence, sequence, time_ms, time_ms});
    }
    Stretch& open = stretches_.back();
    open = {open.first, sequence, std::min(open.earliest_ms, time_ms),
            std::max(open.latest_ms, time_ms)};
    return Status();
  };
  return rows.each_row(add, stretches_.empty() ? int64_t{0} : stretches_.back().last, last);
}

Result<std::vector<api::AuditEntry>> AuditReader::select(const AuditQuery& query) {
  const std::string sql = fmt::format(
      "SELECT json FROM audit WHERE {} AND sequence BETWEEN ? AND ? AND time BETWEEN ? AND ?"
      " ORDER BY sequence {} LIMIT ?",
      query.subject ? "subject = ?" : "? IS NULL", query.newest_first ? "DESC" : "ASC");
  std::vector<api::AuditEntry> entries;
  const auto keep = [&](const Statement& row) -> Status {
    TENET_ASSIGN(const json::Value json, json::parse(row.bytes(0)));
    return api::read(json, entries.emplace_back());
  };
  TENET_ASSIGN(Statement rows, database_.prepare(sql.c_str()));
  TENET_TRY(rows.each_row(keep, query.subject, query.first, query.last, query.since_ms,
                          query.until_ms, static_cast<int64_t>(query.limit)));
  return entries;
}

}  // namespace tenet::store
