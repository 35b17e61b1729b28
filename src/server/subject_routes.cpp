// /subjects/...
#include "registry/errors.h"
#include "registry/listing.h"
#include "registry/register.h"
#include "registry/remove.h"
#include "server/list_reply.h"
#include "server/schema_reply.h"

namespace tenet::server {
namespace {

using registry::Deleted;
using registry::Found;
using registry::Match;
using registry::Right;
using registry::Served;
using registry::SubjectName;
using registry::Transaction;
using registry::VersionName;

// The `deleted` and `deletedOnly` parameters.
class DeletedFilter {
 public:
  explicit DeletedFilter(const Call& call)
      : live_(!call.flag("deletedOnly")), deleted_(!live_ || call.flag("deleted")) {}

  [[nodiscard]] bool passes(bool is_deleted) const { return is_deleted ? deleted_ : live_; }

 private:
  bool live_;
  bool deleted_;
};

Result<VersionName> version_name(const Call& call, const Transaction& txn) {
  TENET_ASSIGN(const int32_t number, call.version());
  return VersionName{call.subject(txn.state()), number};
}

Result<Served> usable_version(Call& call, const Transaction& txn) {
  TENET_ASSIGN(const VersionName name, version_name(call, txn));
  TENET_ASSIGN(Served version, serve_version(txn, name, call.deleted()));
  TENET_TRY(admit_use(call, version));
  return version;
}

registry::Removal removal_of(const Call& call) {
  return call.flag("permanent") ? registry::Removal::permanent : registry::Removal::soft;
}

// Confluent adds `ts` and `deleted` only when it matched by comparing, not by hash.
Status reply_registered(Call& call, Transaction& txn, const Match& match) {
  announce(call, standing_of(txn.state(), match.version));
  // The rest may have been inherited from versions that the caller may not read.
  if (!txn.may(Right::read, match.version.subject)) {
    json::Writer out = call.out();
    out.begin_object().key("id").integer(match.version.schema->id());
    out.key("guid").string(match.version.schema->outline().guid.text()).end_object();
    return {};
  }
  return reply_version(call, txn, match.version, {.subject = false, .history = !match.identical});
}

Status list_subjects(Call& call, Transaction& txn) {
  registry::SubjectScan scan(txn.state(), call.subject_prefix(registry::any_context));
  return stream_list(call, txn.facts(),
                     [scan, filter = DeletedFilter(call), access = registry::Access(txn)](
                         json::Writer& out, Page& page, registry::Facts&) mutable {
                       const auto entry = scan.next();
                       if (entry && filter.passes(entry->value.live_versions == 0) &&
                           access.may(Right::read, entry->key) && page.take()) {
                         out.string(entry->key.text());
                       }
                       return entry.has_value();
                     });
}

Status look_up(Call& call, Transaction& txn) {
  TENET_ASSIGN(const auto* request, call.body<api::SchemaRequest>());
  TENET_ASSIGN(const Match match,
               registry::look_up(txn, {call.subject(txn.state()), request->content,
                                       call.flag("normalize"), call.deleted()}));
  TENET_TRY(admit_use(call, served(txn.state(), match.version)));
  return reply_version(call, txn, match.version, {.history = !match.identical});
}

Status delete_subject(Call& call, Transaction& txn) {
  TENET_ASSIGN(const std::vector<int32_t> numbers,
               registry::delete_subject(txn, call.subject(txn.state()), removal_of(call)));
  return call.reply(numbers);
}

Status get_by_metadata(Call& call, Transaction& txn) {
  const std::vector<std::string_view> keys = call.queries("key");
  const std::vector<std::string_view> values = call.queries("value");
  api::StringMap<std::string> properties;
  for (size_t i = 0; i < std::min(keys.size(), values.size()); ++i) {
    properties[std::string(keys[i])] = values[i];
  }
  TENET_ASSIGN(const Found found,
               find_by_properties(txn, call.subject(txn.state()), properties, call.deleted()));
  announce(call, standing_of(txn.state(), found));
  return reply_version(call, txn, found);
}

Status list_versions(Call& call, Transaction& txn) {
  const registry::State& state = txn.state();
  const SubjectName name = call.subject(state);
  const DeletedFilter filter(call);
  if (!has_subject(state, name, filter.passes(true) ? Deleted::shown : Deleted::hidden)) {
    return registry::errors::subject_not_found(name);
  }
  const registry::Subject* subject = state.subjects.find(name);
  if (subject->versions > 1000) TENET_TRY(txn.facts().may_take_long());
  const bool negate = call.flag("deletedAsNegative");
  TENET_ASSIGN(const size_t most, page_end(call));
  std::vector<int32_t> numbers;
  for (const auto& [key, version] : state.versions_of(subject)) {
    if (numbers.size() == most) break;
    if (negate || filter.passes(version.deleted)) {
      numbers.push_back(negate && version.deleted ? -key.number : key.number);
    }
  }
  return reply_list(call, numbers, api::write<int32_t>);
}

Status register_version(Call& call, Transaction& txn) {
  TENET_ASSIGN(const auto* request, call.body<api::SchemaRequest>());
  TENET_ASSIGN(const Match match,
               register_schema(txn, call.subject(txn.state()), *request,
                               {.normalize = call.flag("normalize"), .force = call.flag("force")}));
  return reply_registered(call, txn, match);
}

Status get_version(Call& call, Transaction& txn) {
  TENET_ASSIGN(const Served found, usable_version(call, txn));
  return reply_version(call, txn, found);
}

Status get_text(Call& call, Transaction& txn) {
  TENET_ASSIGN(const Served found, usable_version(call, txn));
  return reply_text(call, txn, found);
}

Status list_referrers(Call& call, Transaction& txn) {
  TENET_ASSIGN(const VersionName name, version_name(call, txn));
  TENET_ASSIGN(const Found found, find_version(txn, name.subject, name.number, Deleted::shown));
  TENET_ASSIGN(const size_t most, page_end(call));
  return reply_list(call, referrers_of(txn, {found.subject, found.number}, call.deleted(), most),
                    [](json::Writer& out, const auto& key) { out.integer(key.id); });
}

Status delete_version(Call& call, Transaction& txn) {
  TENET_ASSIGN(const VersionName name, version_name(call, txn));
  TENET_ASSIGN(const int32_t number, registry::delete_version(txn, name, removal_of(call)));
  return call.reply(number);
}

Status edit_tags(Call& call, Transaction& txn) {
  TENET_ASSIGN(const auto* request, call.body<api::TagRequest>());
  TENET_ASSIGN(const VersionName name, version_name(call, txn));
  TENET_ASSIGN(const Match match, retag_version(txn, name, *request));
  return reply_registered(call, txn, match);
}

}  // namespace

Routes subject_routes() {
  using enum Effect;
  using enum Route::Start;
  static constexpr Route routes[] = {
      {"GET", "/subjects/{subject}/versions/{version}", get_version, Permission::read, reads,
       at_once},
      {"POST", "/subjects/{subject}", look_up, Permission::read, reads, at_once},
      {"POST", "/subjects/{subject}/versions", register_version, Permission::read_or_alter, writes,
       at_once, Route::Kind::registration},
      {"GET", "/subjects", list_subjects, Permission::signed_in, reads, on_worker},
      {"DELETE", "/subjects/{subject}", delete_subject, Permission::remove, writes, on_worker},
      {"GET", "/subjects/{subject}/metadata", get_by_metadata, Permission::read, reads, on_worker},
      {"GET", "/subjects/{subject}/versions", list_versions, Permission::read, reads, at_once},
      {"DELETE", "/subjects/{subject}/versions/{version}", delete_version, Permission::remove,
       writes, on_worker},
      {"GET", "/subjects/{subject}/versions/{version}/schema", get_text, Permission::read, reads,
       at_once},
      {"GET", "/subjects/{subject}/versions/{version}/referencedby", list_referrers,
       Permission::read, reads, on_worker},
      {"POST", "/subjects/{subject}/versions/{version}/tags", edit_tags, Permission::alter, writes,
       on_worker},
  };
  return routes;
}

}  // namespace tenet::server
