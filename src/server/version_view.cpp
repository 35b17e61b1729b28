#include "server/version_view.h"

#include "registry/lifecycle.h"
#include "registry/listing.h"
#include "store/audit_walk.h"

namespace tenet::server {

using registry::Found;

Result<Authors> authors_of(const Call& call, std::span<const Found> versions) {
  Authors authors;
  if (versions.empty()) return authors;
  // A version's entry has its very time, which tells it from an earlier version of that number.
  std::map<int32_t, int64_t> times;
  store::AuditQuery query{.last = call.node().writer.published().current()->audit_sequence,
                          .since_ms = store::AuditQuery::no_end,
                          .until_ms = 0,
                          .subject = std::string(versions.front().subject.text()),
                          .newest_first = true};
  for (const Found& version : versions) {
    const int64_t time = times[version.number] = version.registered.time_since_epoch().count();
    query.since_ms = std::min(query.since_ms, time);
    query.until_ms = std::max(query.until_ms, time);
  }
  TENET_TRY(walk_audit(call.node().log, query, [&](const api::AuditEntry& entry) {
    const auto wanted = times.find(entry.version.value_or(0));
    const bool adds = entry.action.ends_with("register") || entry.action == "import";
    if (adds && wanted != times.end() && wanted->second == entry.time_ms) {
      authors.emplace(wanted->first, entry.principal);
    }
    return authors.size() < times.size();
  }));
  return authors;
}

void write_view_members(json::Writer& out, const registry::State& state, const Found& version,
                        const Authors& authors) {
  static const api::Annotation none;
  const api::Annotation* found = annotation_of(state, version);
  const api::Annotation& notes = found != nullptr ? *found : none;
  const registry::Standing standing = standing_of(state, version);
  out.key("subject").string(version.subject.text()).key("version").integer(version.number);
  out.key("id").integer(version.schema->id());
  out.key("guid").string(version.schema->outline().guid.text());
  api::write_member(out, "format", version.schema->outline().format);
  api::write_member(out, "name", notes.name);
  api::write_member(out, "comment", notes.comment);
  api::write_member(out, "state", standing.state);
  api::write_member(out, "ownState", notes.state);
  api::write_member(out, "message", standing.message);
  if (const auto author = authors.find(version.number); author != authors.end()) {
    out.key("author").string(author->second);
  }
  out.key("time").integer(version.registered.time_since_epoch().count());
  out.key("deleted").boolean(version.deleted);
}

void write_referrers(json::Writer& out, const registry::Access& access, const Found& version) {
  out.key("referencedBy").begin_array();
  for (const Found& referrer : live_referrers(access.state(), {version.subject, version.number})) {
    if (!access.may(registry::Right::read, referrer.subject)) continue;
    out.begin_object().key("subject").string(referrer.subject.text());
    out.key("version").integer(referrer.number).end_object();
  }
  out.end_array();
}

}  // namespace tenet::server
