// JSON Schema, drafts 4 to 2020-12, as a registry needs it. To validate data, see validator.h.
#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "format/incompatibility.h"
#include "format/source.h"
#include "format/tags.h"

namespace tenet::jsonschema {

struct Graph;

// Immutable, and safe to use from many threads.
class Schema {
 public:
  explicit Schema(std::shared_ptr<const Graph> graph) : graph_(std::move(graph)) {}

  [[nodiscard]] const Graph& graph() const { return *graph_; }

 private:
  std::shared_ptr<const Graph> graph_;
};

// Without `options.strict`, malformed keywords are ignored and a `$ref` may lead nowhere.
Result<Schema> parse(const Source& source, const ParseOptions& options);

std::string canonical_text(const Schema& schema);
Result<std::string> normalized_text(const Schema& schema);
// JSON Schema has no other formats, so this is the canonical text.
Result<std::string> formatted_text(const Schema& schema, std::string_view format);
bool equivalent(const Schema& a, const Schema& b);

Result<Incompatibilities> check(const Schema& reader, const Schema& writer,
                                const CheckOptions& options, Budget& budget);

bool has_top_level_field(const Schema& schema, std::string_view name);

Result<std::vector<EntityTags>> inline_tags(const Schema& schema);
// The text of the edited schema.
Result<std::string> edit_tags(const Schema& schema, const TagEdits& edits);

// An estimate, for caches.
size_t memory_bytes(const Schema& schema);

}  // namespace tenet::jsonschema
