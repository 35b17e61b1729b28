// /tenet/v1/subjects/{subject}/...: checks, field trees, diffs and nearest versions.
#include "explain/position.h"
#include "registry/configure.h"
#include "registry/errors.h"
#include "registry/explanation.h"
#include "registry/listing.h"
#include "registry/nearest.h"
#include "server/call.h"
#include "server/version_view.h"

namespace tenet::server {
namespace {

using registry::Deleted;
using registry::Found;
using registry::Linked;
using registry::SubjectName;
using registry::Transaction;

// Nothing if the parameter is absent.
Result<std::optional<int32_t>> version_parameter(const Call& call, std::string_view name) {
  const std::optional<std::string_view> text = call.query(name);
  if (!text) return std::nullopt;
  if (*text == "latest") return latest_version;
  const std::optional<int32_t> number = parse_integer<int32_t>(*text);
  if (number > 0) return number;
  return fail(Code::invalid_version,
              "The parameter '{}' must be a version number or 'latest', not '{}'", name,
              excerpt(*text));
}

Status reply_invalid(Call& call, const api::Content& content, const Error& error) {
  if (error.code != Code::invalid_schema || is_over_limit(error)) return Failure(error);
  json::Writer out = call.out();
  out.begin_object().raw(R"("valid":false,"compatible":false,"problems":[],"changes":[])");
  out.key("error").begin_object().key("message").string(error.message);
  if (const auto at =
          explain::position_of_error(content.attributes.format, content.text, error.message)) {
    out.key("line").integer(static_cast<int64_t>(at->line));
    out.key("column").integer(static_cast<int64_t>(at->column));
  }
  out.end_object().end_object();
  return {};
}

Result<std::optional<Found>> holder_of(Transaction& txn, const registry::CompatibilityTest& test) {
  const auto found = registry::look_up(txn, {test.subject, test.content, test.normalize});
  if (found && found->version.subject == test.subject) return found->version;
  if (found || http_status(found.error().code) == 404) return std::nullopt;
  return Failure(found.error());
}

Status check(Call& call, Transaction& txn) {
  TENET_ASSIGN(const auto* request, call.body<api::SchemaRequest>());
  registry::CompatibilityTest test{call.subject(txn.state()), request->content};
  test.normalize = call.flag("normalize");
  TENET_ASSIGN(test.version, version_parameter(call, "version"));
  if (const auto level = call.query("level")) {
    TENET_ASSIGN(test.level, api::parse_name<api::Level>(*level));
  }
  const Result<registry::PreparedTest> prepared = prepare(txn, test);
  if (!prepared) return reply_invalid(call, request->content, prepared.error());

  TENET_ASSIGN(const std::optional<Found> existing, holder_of(txn, test));
  // Registering what the subject holds is never checked; a question about a version or level is.
  if (existing && !test.version && !test.level) test.level = api::Level::none;
  TENET_ASSIGN(explain::Report report, explain_compatibility(txn, test));
  report.level = *prepared->config.level;
  const Result<const std::string*> tree = field_tree(txn, prepared->submission.linked);
  if (!tree && !is_over_limit(tree.error())) return Failure(tree.error());

  json::Writer out = call.out();
  write_members(out.begin_object().key("valid").boolean(true), report);
  if (existing) {
    out.key("existing").begin_object().key("version").integer(existing->number);
    out.key("id").integer(existing->schema->id()).end_object();
  }
  if (tree) out.key("tree").raw(**tree);
  out.end_object();
  return {};
}

Result<Found> version_of(const Transaction& txn, const SubjectName& subject, int32_t number) {
  TENET_TRY(txn.require(registry::Right::read, subject));
  if (!has_subject(txn.state(), subject, Deleted::shown)) {
    return registry::errors::subject_not_found(subject);
  }
  const auto* version = select_version(txn.state(), subject, number, Deleted::shown);
  // The latest of a subject that is all soft-deleted.
  if (version == nullptr && number == latest_version) {
    version = &(*txn.state().versions_of(txn.state().subjects.find(subject)).reversed()).value;
  }
  if (version == nullptr) return registry::errors::version_not_found(number);
  return Found::of(subject, *version);
}

Status get_fields(Call& call, Transaction& txn) {
  TENET_ASSIGN(const int32_t number, call.version());
  TENET_ASSIGN(const Found found, version_of(txn, call.subject(txn.state()), number));
  TENET_ASSIGN(const Linked linked, link(txn, *found.schema));
  TENET_ASSIGN(const std::string* tree, field_tree(txn, linked));
  call.out().begin_object().key("tree").raw(*tree).end_object();
  return {};
}

Result<Found> version_before(const Transaction& txn, const Found& later) {
  const registry::State& state = txn.state();
  for (const auto& [key, version] :
       versions_between(state, *state.subjects.find(later.subject), 0, later.number - 1)
           .reversed()) {
    if (!version.deleted) return Found::of(later.subject, version);
  }
  return fail(Code::version_not_found, "No live version comes before version {}; give 'from'.",
              later.number);
}

void write_side(json::Writer& out, const Transaction& txn, const Found& side) {
  out.begin_object().key("subject").string(side.subject.text());
  out.key("version").integer(side.number).key("id").integer(side.schema->id());
  write_referrers(out, txn, side);
  out.end_object();
}

Status get_diff(Call& call, Transaction& txn) {
  TENET_ASSIGN(const std::optional<int32_t> first, version_parameter(call, "from"));
  TENET_ASSIGN(const std::optional<int32_t> second, version_parameter(call, "to"));
  const SubjectName subject = call.subject(txn.state());
  const std::optional<std::string_view> other = call.query("toSubject");
  TENET_ASSIGN(const Found to, version_of(txn, other ? SubjectName(subject, *other) : subject,
                                          second.value_or(latest_version)));
  TENET_ASSIGN(const Found from, first || to.subject != subject
                                     ? version_of(txn, subject, first.value_or(latest_version))
                                     : version_before(txn, to));
  TENET_ASSIGN(const Linked before, link(txn, *from.schema));
  TENET_ASSIGN(const Linked after, link(txn, *to.schema));
  TENET_ASSIGN(const std::vector<explain::Change> changes, changes_between(txn, before, after));
  json::Writer out = call.out();
  write_side(out.begin_object().key("from"), txn, from);
  write_side(out.key("to"), txn, to);
  explain::write_changes(out.key("changes"), changes);
  out.end_object();
  return {};
}

Status find_nearest(Call& call, Transaction& txn) {
  TENET_ASSIGN(const auto* request, call.body<api::SchemaRequest>());
  TENET_ASSIGN(const explain::Nearest nearest,
               nearest_version(txn, {call.subject(txn.state()), request->content,
                                     call.flag("normalize"), call.deleted()}));
  json::Writer out = call.out();
  write_members(out.begin_object(), nearest);
  out.end_object();
  return {};
}

}  // namespace

Routes explain_routes() {
  using enum Effect;
  using enum Permission;
  using enum Route::Start;
  static constexpr Route routes[] = {
      {"POST", "/tenet/v1/subjects/{subject}/check", check, read, reads, on_worker},
      {"POST", "/tenet/v1/subjects/{subject}/nearest", find_nearest, read, reads, on_worker},
      {"GET", "/tenet/v1/subjects/{subject}/diff", get_diff, read, reads, as_check},
      {"GET", "/tenet/v1/subjects/{subject}/versions/{version}/fields", get_fields, read, reads,
       as_check},
  };
  return routes;
}

}  // namespace tenet::server
