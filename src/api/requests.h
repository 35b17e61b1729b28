// The bodies of requests that carry or change a schema.
#pragma once

#include "api/content.h"
#include "format/tags.h"

namespace tenet::api {

// For registration, lookup and compatibility tests alike.
struct SchemaRequest {
  Content content;                 // Blank text stands for that of the latest version.
  std::optional<int32_t> id;       // For an import.
  std::optional<int32_t> version;  // The number that the new version must get; -1 for the next.
  TagEdits tag_edits;
  bool propagate_tags = false;

  static Result<SchemaRequest> from_json(json::Value body);
};

struct TagRequest {
  std::optional<int32_t> new_version;
  TagEdits tag_edits;
  std::optional<Metadata> metadata;
  std::optional<RuleSet> rule_set;
  std::optional<RuleSet> rules_to_merge;
  std::optional<StringSet> rules_to_remove;

  static Result<TagRequest> from_json(const json::Value& body);
};

// The `schemaTags` member of a reply.
void write_schema_tags(json::Writer& out, const std::vector<EntityTags>& tagged);

}  // namespace tenet::api
