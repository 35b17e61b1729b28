// /tenet/v1/subjects/{subject}/...: a subject as people manage it.
#include "registry/configure.h"
#include "registry/errors.h"
#include "registry/lifecycle.h"
#include "registry/listing.h"
#include "registry/register.h"
#include "registry/remove.h"
#include "registry/restore.h"
#include "server/schema_reply.h"
#include "server/version_view.h"
#include "store/audit_walk.h"

namespace tenet::server {
namespace {

using registry::Deleted;
using registry::Found;
using registry::Right;
using registry::State;
using registry::SubjectName;
using registry::Transaction;
using registry::Version;

constexpr int64_t most_versions = 10'000;

struct NewVersion {
  api::SchemaRequest schema;
  api::AnnotationEdit notes;

  static Result<NewVersion> from_json(json::Value body) {
    NewVersion request;
    TENET_TRY(api::read_member(body, "versionName", request.notes.name));
    TENET_TRY(api::read_member(body, "comment", request.notes.comment));
    TENET_ASSIGN(request.schema, api::SchemaRequest::from_json(std::move(body)));
    return request;
  }
};

// In the subject that was named, and no other context's.
Result<Found> requested_version(const Call& call, const State& state) {
  const SubjectName name = call.subject(state);
  TENET_ASSIGN(const int32_t number, call.version());
  const Version* version = select_version(state, name, number, Deleted::shown);
  if (version != nullptr) return Found::of(name, *version);
  const Deleted counted = number == registry::latest_version ? Deleted::hidden : Deleted::shown;
  if (!has_subject(state, name, counted)) return registry::errors::subject_not_found(name);
  return registry::errors::version_not_found(number);
}

void write_subject_members(json::Writer& out, const State& state, const SubjectName& name) {
  const api::Annotation* notes = annotation_of(state, name);
  out.key("subject").string(name.text());
  api::write_member(out, "state", notes != nullptr ? notes->state : api::SchemaState::active);
  if (notes != nullptr) api::write_member(out, "message", notes->message);
}

void write_settings(json::Writer& out, const Transaction& txn, const SubjectName& name) {
  const auto* own = txn.state().configs.find(name);
  api::write_member(out, "compatibility", effective_config(txn, name).level);
  out.key("ownCompatibility").boolean(own != nullptr && (*own)->level);
  api::write_member(out, "mode", effective_mode(txn.state(), name));
  out.key("permissions").begin_array();
  for (const auto& [right, word] : {std::pair{Right::read, "read"},
                                    {Right::alter, "alter"},
                                    {Right::remove, "delete"},
                                    {Right::alter_configs, "configure"}}) {
    if (txn.may(right, name)) out.string(word);
  }
  out.end_array();
}

// Newest first, and one more than `limit` if there are more.
Result<std::vector<Found>> listed_versions(const Call& call, const State& state,
                                           const SubjectName& name, size_t limit) {
  TENET_ASSIGN(const int64_t before, call.number("before", int64_t{registry::highest_number} + 1));
  const std::string_view label = call.query("name").value_or("");
  const bool with_deleted = call.flag("deleted");
  std::vector<Found> versions;
  const auto last = static_cast<int32_t>(std::min<int64_t>(before - 1, registry::highest_number));
  for (const auto& [key, version] :
       versions_between(state, *state.subjects.find(name), 0, last).reversed()) {
    if (version.deleted && !with_deleted) continue;
    Found found = Found::of(name, version);
    const api::Annotation* notes = label.empty() ? nullptr : annotation_of(state, found);
    if (label.empty() || (notes != nullptr && notes->name == label))
      versions.push_back(std::move(found));
    if (versions.size() > limit) break;
  }
  return versions;
}

Status get_subject(Call& call, Transaction& txn) {
  const State& state = txn.state();
  const SubjectName name = call.subject(state);
  if (!has_subject(state, name, call.deleted())) return registry::errors::subject_not_found(name);
  TENET_ASSIGN(size_t limit, call.number("limit", 1000, most_versions));
  if (limit == 0) limit = most_versions;
  TENET_ASSIGN(std::vector<Found> versions, listed_versions(call, state, name, limit));
  const bool has_more = versions.size() > limit;
  if (has_more) versions.pop_back();
  TENET_ASSIGN(const Authors authors, authors_of(call, versions));

  json::Writer out = call.out();
  write_subject_members(out.begin_object(), state, name);
  write_settings(out, txn, name);
  out.key("versions").begin_array();
  for (const Found& version : versions) {
    write_view_members(out.begin_object(), state, version, authors);
    out.end_object();
  }
  out.end_array();
  if (has_more) out.key("next").integer(versions.back().number);
  out.end_object();
  return {};
}

Status view_version(Call& call, Transaction& txn) {
  TENET_ASSIGN(const Found version, requested_version(call, txn.state()));
  TENET_ASSIGN(const Authors authors, authors_of(call, {&version, 1}));
  TENET_ASSIGN(const registry::Body* body, txn.facts().body(*version.schema));
  json::Writer out = call.out();
  write_view_members(out.begin_object(), txn.state(), version, authors);
  api::write_members(out, with_qualified_references(*version.schema, *body));
  write_referrers(out.key("schema").raw(body->quoted_text()), txn, version);
  out.end_object();
  return {};
}

// What others wrote beside a version is shown only to a caller who may read the subject.
void write_changed_version(json::Writer& out, Transaction& txn, const Found& version,
                           const Authors& authors) {
  static const State unannotated;
  txn.advance();
  write_view_members(out, txn.may(Right::read, version.subject) ? txn.state() : unannotated,
                     version, authors);
}

Status add_version(Call& call, Transaction& txn) {
  TENET_ASSIGN(const NewVersion* request, call.body<NewVersion>());
  TENET_ASSIGN(const registry::Match match,
               register_schema(txn, call.subject(txn.state()), request->schema,
                               {.normalize = call.flag("normalize"),
                                .force = call.flag("force"),
                                .notes = &request->notes,
                                .keeps_naming = true}));
  Authors authors;
  if (match.created) authors[match.version.number] = txn.caller().name;
  json::Writer out = call.out();
  write_changed_version(out.begin_object(), txn, match.version, authors);
  out.key("created").boolean(match.created).end_object();
  return {};
}

Status edit_version(Call& call, Transaction& txn) {
  TENET_ASSIGN(const auto* edit, call.body<api::AnnotationEdit>());
  TENET_ASSIGN(const Found version, requested_version(call, txn.state()));
  TENET_TRY(annotate_version(txn, version, *edit));
  json::Writer out = call.out();
  write_changed_version(out.begin_object(), txn, version, {});
  out.end_object();
  return {};
}

Status edit_subject(Call& call, Transaction& txn) {
  TENET_ASSIGN(const auto* edit, call.body<api::AnnotationEdit>());
  const SubjectName name = call.subject(txn.state());
  if (!edit->state) return fail(Code::unprocessable, "The request needs a state");
  TENET_TRY(annotate_subject(txn, name, *edit));
  json::Writer out = call.out();
  out.begin_object();
  if (txn.may(Right::read, name)) write_subject_members(out, txn.state(), name);
  out.end_object();
  return {};
}

Status reply_numbers(Call& call, const std::vector<int32_t>& numbers) {
  json::Writer out = call.out();
  api::write(out.begin_object().key("versions"), numbers);
  out.end_object();
  return {};
}

registry::Removal one_step_removal_of(const Call& call) {
  return call.flag("permanent") ? registry::Removal::outright : registry::Removal::soft;
}

Status remove_subject(Call& call, Transaction& txn) {
  TENET_ASSIGN(const auto numbers,
               delete_subject(txn, call.subject(txn.state()), one_step_removal_of(call)));
  return reply_numbers(call, numbers);
}

Status remove_version(Call& call, Transaction& txn) {
  TENET_ASSIGN(const int32_t given, call.version());
  TENET_ASSIGN(const int32_t number,
               delete_version(txn, {call.subject(txn.state()), given}, one_step_removal_of(call)));
  return reply_numbers(call, {number});
}

Result<std::set<int32_t>> earlier_removals(const Call& call, const State& state,
                                           const SubjectName& name) {
  registry::EarlierRemovals removals(state, name);
  const store::AuditQuery query{
      .last = state.audit_sequence, .subject = std::string(name.text()), .newest_first = true};
  TENET_TRY(walk_audit(call.node().log, query,
                       [&](const api::AuditEntry& entry) { return removals.add(entry); }));
  return removals.numbers();
}

Status restore(Call& call, Transaction& txn) {
  registry::Restoration request{.subject = call.subject(txn.state()), .force = call.flag("force")};
  if (!call.parameter("version").empty()) {
    TENET_ASSIGN(request.number, call.version());
  } else if (!has_subject(txn.state(), request.subject, Deleted::hidden)) {
    // Remembered, so that the writer does not wait for the audit trail.
    const auto read = [&] { return earlier_removals(call, txn.state(), request.subject); };
    TENET_ASSIGN(const auto* earlier,
                 txn.facts().remember<std::set<int32_t>>("earlier removals", read));
    request.left_out = *earlier;
  }
  TENET_ASSIGN(const auto numbers, registry::restore(txn, request));
  return reply_numbers(call, numbers);
}

}  // namespace

Routes management_routes() {
  using enum Effect;
  using enum Permission;
  using enum Route::Start;
  static constexpr Route routes[] = {
      {"GET", "/tenet/v1/subjects/{subject}", get_subject, read, reads, on_worker},
      {"PUT", "/tenet/v1/subjects/{subject}", edit_subject, alter, writes, on_worker},
      {"DELETE", "/tenet/v1/subjects/{subject}", remove_subject, remove, writes, on_worker},
      {"POST", "/tenet/v1/subjects/{subject}/restore", restore, alter, writes, on_worker},
      {"POST", "/tenet/v1/subjects/{subject}/versions", add_version, read_or_alter, writes,
       on_worker},
      {"GET", "/tenet/v1/subjects/{subject}/versions/{version}", view_version, read, reads,
       on_worker},
      {"PUT", "/tenet/v1/subjects/{subject}/versions/{version}", edit_version, alter, writes,
       on_worker},
      {"DELETE", "/tenet/v1/subjects/{subject}/versions/{version}", remove_version, remove, writes,
       on_worker},
      {"POST", "/tenet/v1/subjects/{subject}/versions/{version}/restore", restore, alter, writes,
       on_worker},
  };
  return routes;
}

}  // namespace tenet::server
