// /schemas/...
#include "registry/configure.h"
#include "registry/errors.h"
#include "registry/listing.h"
#include "server/list_reply.h"
#include "server/schema_listing.h"
#include "server/schema_reply.h"

namespace tenet::server {
namespace {

using registry::Served;
using registry::SubjectName;
using registry::Transaction;

Result<Served> with_requested_id(const Call& call, const Transaction& txn) {
  const std::optional<int32_t> id = parse_integer<int32_t>(call.parameter("id"));
  if (!id) {
    return fail(Code::no_such_route, "HTTP 404 Not Found: '{}' is not a schema ID",
                excerpt(call.parameter("id")));
  }
  const SubjectName hint(call.context(), call.query("subject").value_or(""));
  const SubjectName target = follow_alias(txn.state(), hint);
  // Where an alias leads is for those who may read it.
  return serve_id(txn, *id, target == hint || txn.may(registry::Right::read, hint) ? target : hint);
}

Status get_by_id(Call& call, Transaction& txn) {
  TENET_ASSIGN(const Served found, with_requested_id(call, txn));
  TENET_TRY(admit_use(call, found));
  json::Writer out = call.out();
  TENET_TRY(write_requested_members(out.begin_object(), call, txn, found, {.id = false}));
  if (call.flag("fetchMaxId")) {
    out.key("maxId").integer(txn.state().highest_id(found.schema->key().context));
  }
  out.end_object();
  return {};
}

Status get_text_by_id(Call& call, Transaction& txn) {
  TENET_ASSIGN(const Served found, with_requested_id(call, txn));
  TENET_TRY(admit_use(call, found));
  return reply_text(call, txn, found);
}

Result<std::vector<registry::VersionName>> holders(const Call& call, const Transaction& txn) {
  TENET_ASSIGN(const Served found, with_requested_id(call, txn));
  TENET_ASSIGN(const size_t most, page_end(call));
  return versions_with_id(txn, found.schema->key(), call.deleted(), most);
}

Status list_subjects_of_id(Call& call, Transaction& txn) {
  TENET_ASSIGN(const auto versions, holders(call, txn));
  return reply_list(call, versions,
                    [](json::Writer& out, const auto& it) { out.string(it.subject.text()); });
}

Status list_versions_of_id(Call& call, Transaction& txn) {
  TENET_ASSIGN(const auto versions, holders(call, txn));
  return reply_list(call, versions, [](json::Writer& out, const auto& it) {
    out.begin_object().key("subject").string(it.subject.text());
    out.key("version").integer(it.number).end_object();
  });
}

Status get_by_guid(Call& call, Transaction& txn) {
  const std::optional<Guid> guid = Guid::parse(call.parameter("guid"));
  if (!guid) return registry::errors::schema_not_found(excerpt(call.parameter("guid")));
  TENET_ASSIGN(const Served found, serve_guid(txn, *guid));
  TENET_TRY(admit_use(call, found));
  return reply_version(call, txn, found, {.subject = false, .version = false, .id = false});
}

Status list_ids_of_guid(Call& call, Transaction& txn) {
  // An import can give the same content several IDs in a context; registering uses the highest.
  std::map<std::string_view, int32_t> ids;
  if (const std::optional<Guid> guid = Guid::parse(call.parameter("guid"))) {
    for (const auto& [key, unused] : txn.state().with_guid(*guid)) {
      if (!has_readable_holder(txn, key.schema, registry::Deleted::shown)) continue;
      ids[key.schema.context.context_label()] = key.schema.id;
    }
  }
  return reply_list(call, ids, [](json::Writer& out, const auto& it) {
    out.begin_object().key("context").string(it.first).key("id").integer(it.second).end_object();
  });
}

Status list_types(Call& call, Transaction&) { return call.reply(names_of(Format())); }

}  // namespace

Routes schema_routes() {
  using enum Effect;
  using enum Route::Start;
  static constexpr Route routes[] = {
      {"GET", "/schemas/ids/{id}", get_by_id, Permission::signed_in, reads, at_once},
      {"GET", "/schemas/guids/{guid}", get_by_guid, Permission::signed_in, reads, at_once},
      {"GET", "/schemas/ids/{id}/schema", get_text_by_id, Permission::signed_in, reads, at_once},
      {"GET", "/schemas/ids/{id}/subjects", list_subjects_of_id, Permission::signed_in, reads,
       on_worker},
      {"GET", "/schemas/ids/{id}/versions", list_versions_of_id, Permission::signed_in, reads,
       on_worker},
      {"GET", "/schemas/guids/{guid}/ids", list_ids_of_guid, Permission::signed_in, reads,
       on_worker},
      {"GET", "/schemas/types", list_types, Permission::signed_in, reads, at_once},
      {"GET", "/schemas", list_schemas, Permission::signed_in, reads, on_worker},
  };
  return routes;
}

}  // namespace tenet::server
