#include "server/schema_reply.h"

#include <algorithm>

#include "api/requests.h"
#include "base/percent.h"
#include "base/prefetch.h"
#include "registry/derived_text.h"
#include "registry/link.h"

namespace tenet::server {
namespace {

using registry::Body;
using registry::Found;
using registry::Transaction;

// Copying more than this at once would hold up the other connections of an I/O thread.
constexpr size_t small_reply_bytes = 1 << 20;
// In a longer text, the processor finds the rest by itself.
constexpr size_t prefetched_bytes = 2048;

std::string_view format_of(const Call& call) { return trim(call.query("format").value_or("")); }

Result<const Body*> body_of(Transaction& txn, const Found& found) {
  TENET_ASSIGN(const Body* body, txn.facts().body(*found.schema));
  if (body->json().size() > small_reply_bytes) TENET_TRY(txn.facts().may_take_long());
  prefetch(body->json().data(), std::min(body->json().size(), prefetched_bytes));
  return body;
}

// Another form of the text may have its references written out in it.
Result<registry::Linked> link_readable(Transaction& txn, const Found& found) {
  TENET_ASSIGN(registry::Linked linked, link(txn, *found.schema));
  if (linked.concealed) return txn.denied("operation Read on a subject that this schema refers to");
  return linked;
}

Result<std::string> text_of(const Call& call, Transaction& txn, const Found& found) {
  TENET_ASSIGN(const Body* body, body_of(txn, found));
  if (format_of(call).empty()) return body->text();
  TENET_ASSIGN(const registry::Linked linked, link_readable(txn, found));
  TENET_ASSIGN(const std::string* text, formatted_text(txn.facts(), linked, format_of(call)));
  return *text;
}

Status write_tags(json::Writer& out, Transaction& txn, const Found& found,
                  const std::vector<std::string_view>& wanted) {
  TENET_ASSIGN(const registry::Linked linked, link_readable(txn, found));
  TENET_ASSIGN(const std::vector<EntityTags>* all, inline_tags(txn.facts(), linked));
  const bool any = std::ranges::find(wanted, "*") != wanted.end();
  std::vector<EntityTags> tagged;
  std::ranges::copy_if(*all, std::back_inserter(tagged), [&](const EntityTags& entity) {
    return any || std::ranges::find_first_of(entity.tags, wanted) != entity.tags.end();
  });
  api::write_schema_tags(out, tagged);
  return {};
}

}  // namespace

api::Attributes with_qualified_references(const registry::Schema& schema, const Body& body) {
  api::Attributes attributes = body.attributes();
  for (size_t i = 0; i < attributes.references.size(); ++i) {
    attributes.references[i].subject = schema.targets()[i].subject.text();
  }
  return attributes;
}

void write_version_members(json::Writer& out, const Found& found, const Body& body, Shown shown) {
  if (shown.subject) api::write_member(out, "subject", found.subject.text());
  if (shown.version) out.key("version").integer(found.number);
  if (shown.id) out.key("id").integer(found.schema->id());
  out.key("guid").string(found.schema->outline().guid.text()).raw(body.members());
  if (!shown.history) return;
  out.key("ts").integer(found.registered.time_since_epoch().count());
  out.key("deleted").boolean(found.deleted);
}

Status write_requested_members(json::Writer& out, const Call& call, Transaction& txn,
                               const Found& found, Shown shown) {
  TENET_ASSIGN(const Body* body, body_of(txn, found));
  const bool qualify = found.subject.is_qualified() && call.query("referenceFormat") == "qualified";
  if (qualify || !format_of(call).empty()) {
    const api::Attributes attributes =
        qualify ? with_qualified_references(*found.schema, *body) : body->attributes();
    TENET_ASSIGN(const std::string text, text_of(call, txn, found));
    write_version_members(out, found, Body(attributes, text), shown);
  } else {
    write_version_members(out, found, *body, shown);
  }
  const std::vector<std::string_view> tags = call.queries("findTags");
  return tags.empty() ? Status() : write_tags(out, txn, found, tags);
}

void announce(Call& call, const registry::Standing& standing) {
  if (standing.state != api::SchemaState::deprecated) return;
  call.response().add_header("X-Registry-Deprecated", "true");
  if (standing.message.empty()) return;
  call.response().add_header("X-Registry-Deprecation-Message", percent_encoded(standing.message));
}

Status admit_use(Call& call, const registry::Served& version) {
  if (version.standing.is_disabled()) return disabled(version, version.standing);
  announce(call, version.standing);
  return {};
}

Status reply_version(Call& call, Transaction& txn, const Found& found, Shown shown) {
  json::Writer out = call.out();
  TENET_TRY(write_requested_members(out.begin_object(), call, txn, found, shown));
  out.end_object();
  return {};
}

Status reply_text(Call& call, Transaction& txn, const Found& found) {
  TENET_ASSIGN(call.response().body, text_of(call, txn, found));
  return {};
}

}  // namespace tenet::server
