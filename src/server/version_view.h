// Versions as people manage them: with name, state and author, and disabled ones too.
#pragma once

#include <map>

#include "server/call.h"

namespace tenet::server {

// By version number. One that was registered before there was an audit trail has none.
using Authors = std::map<int32_t, std::string>;

// Asks the audit trail, so only on a worker. The versions are of one subject.
Result<Authors> authors_of(const Call& call, std::span<const registry::Found> versions);

void write_view_members(json::Writer& out, const registry::State& state,
                        const registry::Found& version, const Authors& authors);

// The member `referencedBy`: the live versions that refer to this one, and that the caller may
// read.
void write_referrers(json::Writer& out, const registry::Access& access,
                     const registry::Found& version);

}  // namespace tenet::server
