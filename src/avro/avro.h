// Avro as the registry sees it. Every function is safe on any thread.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "avro/schema.h"
#include "format/incompatibility.h"
#include "format/source.h"
#include "format/tags.h"

namespace tenet::avro {

// An error is Code::invalid_schema, and names the cause and the place.
Result<Schema> parse(const Source& source, const ParseOptions& options);

// What Confluent stores, hashes and returns, byte for byte. Not Parsing Canonical Form.
std::string canonical_text(const Schema& schema);

// The canonical text under `normalize=true`.
Result<std::string> normalized_text(const Schema& schema);

// "resolved" writes referenced types in full. Any other format gives the canonical text.
Result<std::string> formatted_text(const Schema& schema, std::string_view format);

// Equal but for the order of properties and aliases, and for which types come from references.
bool equivalent(const Schema& a, const Schema& b);

// Why `reader` cannot read everything written with `writer`; empty if it can.
Result<Incompatibilities> check(const Schema& reader, const Schema& writer,
                                const CheckOptions& options, Budget& budget);

bool has_top_level_field(const Schema& schema, std::string_view name);

// Paths are `namespace.Record` and `namespace.Record.field`. Referenced types are included.
Result<std::vector<EntityTags>> inline_tags(const Schema& schema);

// The canonical text after the edits. A path may leave out the namespace.
Result<std::string> edit_tags(const Schema& schema, const TagEdits& edits);

// An estimate, for caches.
size_t memory_bytes(const Schema& schema);

}  // namespace tenet::avro
