// A version or schema in a reply. The endpoints differ only in which members they give.
#pragma once

#include "registry/usage.h"
#include "server/call.h"

namespace tenet::server {

struct Shown {
  bool subject = true;
  bool version = true;
  bool id = true;
  bool history = true;  // `ts` and `deleted`.
};

// So that each can be asked for as it stands.
api::Attributes with_qualified_references(const registry::Schema& schema,
                                          const registry::Body& body);

// The members alone, as stored.
void write_version_members(json::Writer& out, const registry::Found& found,
                           const registry::Body& body, Shown shown);

// The members alone, as the request's `format`, `referenceFormat` and `findTags` ask.
Status write_requested_members(json::Writer& out, const Call& call, registry::Transaction& txn,
                               const registry::Found& found, Shown shown);

// Refuses a disabled version, and adds the headers that announce a deprecated one.
Status admit_use(Call& call, const registry::Served& version);
void announce(Call& call, const registry::Standing& standing);

// Whole replies.
Status reply_version(Call& call, registry::Transaction& txn, const registry::Found& found,
                     Shown shown = {});
Status reply_text(Call& call, registry::Transaction& txn, const registry::Found& found);

}  // namespace tenet::server
