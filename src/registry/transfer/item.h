// What moves between registries: the lines of an export, and the changes that a migration sends.
// Each is one JSON object whose first member is its `kind`. docs/storage.md gives the format.
#pragma once

#include "registry/record.h"

namespace tenet::registry {

// IDs up to `highest` may have been issued.
struct IdsItem {
  SubjectName context;
  int32_t highest = 0;
};

// Its members are those of Confluent's `GET /schemas`.
struct VersionItem {
  VersionName name;
  int32_t id = 0;
  std::optional<Guid> guid;
  int64_t registered_ms = 0;  // 0 if unknown.
  bool deleted = false;
  Ref<Body> body;

  static Result<VersionItem> from_json(const json::Value& object);

  [[nodiscard]] SchemaKey key() const { return {name.subject.context(), id}; }
  // The versions it refers to, with their subjects qualified.
  [[nodiscard]] std::vector<VersionName> targets() const;
};

// A permanent deletion, which only a migration sends.
struct EraseItem {
  VersionName name;
  int32_t id = 0;
};

// A KeepOutline is a purged ID, and an Entry any state other than schemas.
using Item = std::variant<IdsItem, VersionItem, EraseItem, KeepOutline, Entry, api::AuditEntry>;

// Appends one line, with its line feed.
void append_line(std::string& out, const Item& item);
Result<Item> read_item(const json::Value& object);

// Found without parsing the line; empty if it does not start as an item does.
std::string_view kind_of_line(std::string_view line);

constexpr std::string_view version_kind = "version";
constexpr std::string_view purged_kind = "purged";
constexpr std::string_view audit_kind = "audit";

// Whether it is the kind of a user or a rule.
bool is_access_kind(std::string_view kind);

// For messages: "version 2 of 'orders'", "ID 7", "ID 7 of context .eu".
std::string describe(const VersionName& name);
std::string describe(const SchemaKey& key);

}  // namespace tenet::registry
