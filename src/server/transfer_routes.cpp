// /tenet/v1/export and /tenet/v1/transfer
#include "registry/transfer/export.h"
#include "registry/transfer/hold.h"
#include "registry/transfer/import.h"
#include "server/call.h"
#include "server/version.h"
#include "store/audit_walk.h"

namespace tenet::server {
namespace {

using registry::Transaction;
using registry::Transfer;

Status export_registry(Call& call, Transaction& txn) {
  store::Log& log = call.node().log;
  const auto read_audit = [&log, needs_all = !call.flag("shortAudit")](int64_t after,
                                                                       int64_t last) {
    return log.read_audit({.first = after + 1, .last = last, .needs_all = needs_all});
  };
  TENET_ASSIGN(
      registry::ExportParts parts,
      begin_export(txn, {.release = std::string(version()), .store = log.id()}, read_audit));
  call.response().content_type = "application/jsonl";
  if (parts(call.response().body, txn.facts())) call.continuation = std::move(parts);
  return {};
}

Status get_transfer(Call& call, Transaction& txn) {
  if (const std::optional<Transfer> open = open_transfer(txn.state())) return call.reply(*open);
  call.out().begin_object().end_object();
  return {};
}

Status begin_transfer(Call& call, Transaction& txn) {
  TENET_ASSIGN(const auto* wanted, call.body<Transfer>());
  TENET_ASSIGN(const Transfer transfer, registry::begin_transfer(txn, *wanted));
  json::Writer out = call.out();
  api::write_members(out.begin_object(), transfer);
  out.key("resumed").boolean(transfer.changes > 0);
  out.key("hasIds").boolean(!txn.state().schemas.empty());
  api::write_member(out, "maxRequestBytes",
                    static_cast<int64_t>(call.node().settings.http.limits.request_bytes));
  out.end_object();
  return {};
}

Status add_items(Call& call, Transaction& txn) {
  TENET_ASSIGN(const auto* batch, call.body<registry::ImportBatch>());
  const Node& node = call.node();
  const auto walk = [&](const registry::AuditSpan& span, const auto& visit) {
    return walk_audit(node.log,
                      {.last = span.last, .since_ms = span.since_ms, .until_ms = span.until_ms},
                      [&](const api::AuditEntry& entry) {
                        visit(entry);
                        return true;
                      });
  };
  TENET_ASSIGN(const registry::ImportOutcome outcome,
               import_batch(txn, *batch, {node.log.id(), node.settings.auth, walk}));
  return call.reply(outcome);
}

Status end_transfer(Call& call, Transaction& txn) {
  TENET_TRY(get_transfer(call, txn));
  return registry::end_transfer(txn, call.query("run").value_or(""));
}

}  // namespace

Routes transfer_routes() {
  using enum Permission;
  using enum Effect;
  using enum Route::Kind;
  using enum Route::Start;
  static constexpr Route routes[] = {
      {"GET", "/tenet/v1/export", export_registry, signed_in, reads, on_worker, document},
      {"GET", "/tenet/v1/transfer", get_transfer, administer, reads, at_once},
      {"PUT", "/tenet/v1/transfer", begin_transfer, administer, writes, at_once},
      {"DELETE", "/tenet/v1/transfer", end_transfer, administer, writes, at_once},
      {"POST", "/tenet/v1/transfer/items", add_items, administer, writes, on_worker},
  };
  return routes;
}

}  // namespace tenet::server
