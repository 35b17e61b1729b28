// /associations/...
#include "registry/association_commands.h"
#include "server/association_filter.h"
#include "server/list_reply.h"
#include "server/schema_reply.h"

namespace tenet::server {
namespace {

using registry::AssociationIndex;
using registry::Facts;
using registry::ResourceAssociations;
using registry::Run;
using registry::SubjectName;
using registry::Transaction;

constexpr int multi_status = 207;

Status reply_matching(Call& call, Transaction& txn, AssociationIndex::Range range) {
  constexpr size_t few = 64;
  TENET_ASSIGN(api::AssociationFilter filter, association_filter(call));
  return stream_list(
      call, txn.facts(),
      [range, access = registry::Access(txn), filter = std::move(filter), seen = size_t{0}](
          json::Writer& out, Page& page, Facts& facts) mutable -> Result<bool> {
        if (range.empty()) return false;
        if (++seen > few) TENET_TRY(facts.may_take_long());
        const api::Association& association = *(*range).key.association;
        if (filter.passes(association) &&
            access.may(registry::Right::read, SubjectName(association.subject)) && page.take()) {
          api::write(out, association);
        }
        ++range;
        return true;
      });
}

// Every serializer asks this for each topic. An empty list makes it use `<topic>-value`.
Status list_by_resource_name(Call& call, Transaction& txn) {
  const AssociationIndex& index = txn.state().associations;
  return reply_matching(
      call, txn, index.of_resource_name(call.parameter("namespace"), call.parameter("name")));
}

Status list_by_resource_id(Call& call, Transaction& txn) {
  const AssociationIndex& index = txn.state().associations;
  return reply_matching(call, txn, index.of_resource_id(call.parameter("resourceId")));
}

Status list_by_subject(Call& call, Transaction& txn) {
  const registry::State& state = txn.state();
  return reply_matching(call, txn, state.associations.of_subject(call.subject(state).text()));
}

Run run_of(const Call& call) { return call.flag("dryRun") ? Run::dry : Run::real; }

// As in Confluent, the parameter counts only in the form `:.name:`, and a path prefix beats it.
SubjectName context_of(const Call& call) {
  if (call.context().is_qualified()) return call.context();
  return SubjectName(call.query("context").value_or("")).context();
}

// Makes a handler honour `dryRun`.
template <Handler handler>
Status or_dry_run(Call& call, Transaction& txn) {
  const Transaction::Savepoint start = txn.savepoint();
  TENET_TRY(handler(call, txn));
  if (run_of(call) == Run::dry) txn.roll_back(start);
  return {};
}

Status write_association(json::Writer& out, Facts& facts, const registry::Associated& item) {
  const api::Association& association = *item.association;
  api::write_member(out.begin_object(), "subject", association.subject);
  api::write_member(out, "associationType", association.association_type);
  api::write_member(out, "lifecycle", association.lifecycle);
  api::write_member(out, "frozen", association.frozen);
  if (item.schema) {
    const auto& [version, identical, created] = *item.schema;
    TENET_ASSIGN(const registry::Body* body, facts.body(*version.schema));
    write_version_members(out.key("schema").begin_object(), version, *body,
                          {.history = !identical});
    out.end_object();
  }
  out.end_object();
  return {};
}

Status write_resource(json::Writer& out, Facts& facts, const ResourceAssociations& result) {
  api::write_members(out.begin_object(), result.resource);
  if (!result.associations.empty()) {
    out.key("associations").begin_array();
    for (const auto& item : result.associations) TENET_TRY(write_association(out, facts, item));
    out.end_array();
  }
  out.end_object();
  return {};
}

Status write_result(json::Writer& out, Facts& facts, const Result<ResourceAssociations>& result) {
  // A message can quote a stored schema, and a batch can repeat it thousands of times.
  constexpr size_t message_bytes = 4 << 10;
  out.begin_object();
  if (result) {
    TENET_TRY(write_resource(out.key("result"), facts, *result));
  } else {
    const auto& [code, message] = result.error();
    // Confluent's batches give an invalid schema the code of an invalid association.
    const Code shown = code == Code::invalid_schema ? Code::invalid_association : code;
    out.key("error").begin_object().key("error_code").integer(static_cast<int>(shown));
    out.key("message").string(excerpt(message, message_bytes)).end_object();
  }
  out.end_object();
  return {};
}

Status put(Call& call, Transaction& txn, const api::AssociationRequest& request,
           api::Operation operation) {
  TENET_ASSIGN(const ResourceAssociations result,
               put_associations(txn, request, {operation, context_of(call)}, run_of(call)));
  json::Writer out = call.out();
  return write_resource(out, txn.facts(), result);
}

Status create(Call& call, Transaction& txn) {
  TENET_ASSIGN(const auto* request, call.body<api::AssociationRequest>());
  return put(call, txn, *request, api::Operation::create);
}

Status upsert(Call& call, Transaction& txn) {
  TENET_ASSIGN(const auto* given, call.body<api::AssociationRequest>());
  api::AssociationRequest request = *given;
  if (request.resource.id.empty()) request.resource.id = call.parameter("resourceId");
  if (request.resource.id != call.parameter("resourceId")) {
    return api::invalid_association("resourceId", "the path and the body give different ones");
  }
  return put(call, txn, request, api::Operation::upsert);
}

Status dissociate(Call& call, Transaction& txn) {
  using enum registry::Cascade;
  const std::string_view id = call.parameter("resourceId");
  TENET_ASSIGN(const api::AssociationFilter filter, association_filter(call));
  TENET_ASSIGN(const size_t count,
               delete_associations(txn, id, filter, call.flag("cascadeLifecycle") ? yes : no));
  if (count == 0) {
    return fail(Code::association_not_found, "Association for '{}' not found.", excerpt(id));
  }
  call.response().status = 204;
  return {};
}

// Whether an error is about the server or this run, and so is no answer to one item.
bool stops_batch(Code code) { return code == Code::need_facts || http_status(code) >= 500; }

Status mutate_batch(Call& call, Transaction& txn) {
  TENET_ASSIGN(const auto* batch, call.body<api::MutateBatch>());
  const SubjectName context = context_of(call);
  json::Writer out = call.out();
  out.begin_object().key("results").begin_array();
  for (const api::AssociationRequest& request : batch->requests) {
    if (request.refusal) {
      TENET_TRY(write_result(out, txn.facts(), Failure(*request.refusal)));
      continue;
    }
    const Transaction::Savepoint before = txn.savepoint();
    const auto result = mutate_associations(txn, request, context, run_of(call));
    if (!result && stops_batch(result.error().code)) return Failure(result.error());
    if (!result) txn.roll_back(before);
    TENET_TRY(write_result(out, txn.facts(), result));
  }
  out.end_array().end_object();
  call.response().status = multi_status;
  return {};
}

// With schemas, the reply can be far larger than the request, so it is sent in parts.
Status query_batch(Call& call, Transaction& txn) {
  constexpr size_t part_bytes = 256 << 10;
  TENET_ASSIGN(const auto* batch, call.body<api::QueryBatch>());
  Continuation rest = [queries = std::span(batch->requests), access = registry::Access(txn),
                       with_schemas = call.flag("includeSchemas")](
                          std::string& text, Facts& facts) mutable -> Result<bool> {
    while (text.size() < part_bytes) {
      Result<ResourceAssociations> result = query_associations(access, queries.front());
      if (result && !with_schemas) {
        for (registry::Associated& item : result->associations) item.schema.reset();
      }
      json::Writer out(text);
      TENET_TRY(write_result(out, facts, result));
      queries = queries.subspan(1);
      text += queries.empty() ? "]}" : ",";
      if (queries.empty()) return false;
    }
    return true;
  };
  call.response().status = multi_status;
  TENET_ASSIGN(const bool more, rest(call.response().body = R"({"results":[)", txn.facts()));
  if (more) call.continuation = std::move(rest);
  return {};
}

}  // namespace

Routes association_routes() {
  using enum Effect;
  using enum Route::Start;
  static constexpr Route routes[] = {
      {"GET", "/associations/resources/{namespace}/{name}", list_by_resource_name,
       Permission::signed_in, reads, at_once},
      {"GET", "/associations/resources/{resourceId}", list_by_resource_id, Permission::signed_in,
       reads, at_once},
      {"GET", "/associations/subjects/{subject}", list_by_subject, Permission::read, reads,
       at_once},
      {"POST", "/associations", or_dry_run<create>, Permission::signed_in, writes, on_worker},
      {"PUT", "/associations/resources/{resourceId}", or_dry_run<upsert>, Permission::signed_in,
       writes, on_worker},
      {"DELETE", "/associations/resources/{resourceId}", or_dry_run<dissociate>,
       Permission::signed_in, writes, on_worker},
      {"POST", "/associations:batchGet", query_batch, Permission::signed_in, reads, on_worker},
      {"POST", "/associations:batchMutate", or_dry_run<mutate_batch>, Permission::signed_in, writes,
       on_worker},
  };
  return routes;
}

}  // namespace tenet::server
