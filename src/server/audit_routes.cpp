// GET /tenet/v1/audit: the audit trail, which is also a feed of changes.
#include "registry/audit_access.h"
#include "server/call.h"

namespace tenet::server {
namespace {

using registry::Transaction;

constexpr int64_t most_entries = 10'000;
// A caller who may read little gets a short page, rather than a search of the whole trail.
constexpr size_t most_examined = 50'000;
constexpr size_t page_bytes = 4 << 20;

Result<store::AuditQuery> query_of(const Call& call, const Transaction& txn) {
  const int64_t newest = txn.state().audit_sequence;
  store::AuditQuery query;
  TENET_ASSIGN(const int64_t after, call.number("after", 0, store::AuditQuery::no_end - 1));
  TENET_ASSIGN(const int64_t before, call.number("before", newest + 1));
  TENET_ASSIGN(query.since_ms, call.number("since", 0));
  query.first = after + 1;
  query.last = std::min(before - 1, newest);

  const std::string_view order = call.query("order").value_or("oldest");
  if (order != "oldest" && order != "newest") {
    return fail(Code::bad_request, "The parameter order must be oldest or newest");
  }
  query.newest_first = order == "newest";
  if (const std::string_view name = call.query("subject").value_or(""); !name.empty()) {
    const registry::SubjectName subject(call.context(), name);
    TENET_TRY(txn.require(registry::Right::read, subject));
    query.subject = subject.text();
  }
  return query;
}

Status list_entries(Call& call, Transaction& txn) {
  TENET_ASSIGN(store::AuditQuery query, query_of(call, txn));
  TENET_ASSIGN(int64_t room, call.number("limit", 100, most_entries));
  if (room == 0) room = most_entries;
  query.limit = std::clamp<size_t>(room + 1, 100, 1000);

  json::Writer out = call.out();
  out.begin_object().key("entries").begin_array();
  size_t examined = 0;
  bool more = true;
  const auto is_full = [&] {
    return room == 0 || examined >= most_examined || call.response().body.size() >= page_bytes;
  };
  while (more && !is_full()) {
    TENET_ASSIGN(const std::vector<api::AuditEntry> entries, call.node().log.read_audit(query));
    more = entries.size() == query.limit;
    for (const api::AuditEntry& entry : entries) {
      if (is_full()) {
        more = true;
        break;
      }
      ++examined;
      query.newest_first ? query.last = entry.sequence - 1 : query.first = entry.sequence + 1;
      if (!may_read(txn, entry)) continue;
      api::write(out, entry);
      --room;
    }
  }
  // At the end, a follower of one subject need not look through the same entries again.
  if (!more && !query.newest_first) query.first = std::max(query.first, query.last + 1);
  out.end_array().key("next").integer(query.newest_first ? query.last + 1 : query.first - 1);
  out.key("more").boolean(more).end_object();
  return {};
}

}  // namespace

Routes audit_routes() {
  static constexpr Route routes[] = {
      {"GET", "/tenet/v1/audit", list_entries, Permission::signed_in, Effect::reads,
       Route::Start::on_worker},
  };
  return routes;
}

}  // namespace tenet::server
