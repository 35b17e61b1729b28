// The changes that a command can make, and the rows of storage that they touch.
#pragma once

#include <optional>
#include <variant>
#include <vector>

#include "api/access.h"
#include "api/audit.h"
#include "api/config.h"
#include "api/lifecycle.h"
#include "registry/association_index.h"
#include "registry/schema.h"

namespace tenet::registry {

struct Version {
  Ref<Schema> schema;
  Timestamp registered;
  int32_t number = 0;
  bool deleted = false;
};

struct PutVersion {
  SubjectName subject;
  Version version;
};

struct EraseVersion {
  VersionName name;
};

// Soft-deletes the versions up to and including `last`.
struct DeleteSubject {
  VersionName last;
};

// Here and in PutMode, an absent value removes the setting.
struct PutConfig {
  SubjectName scope;
  std::optional<api::Config> config;
};

struct PutMode {
  SubjectName scope;
  std::optional<api::Mode> mode;
};

struct PutContext {
  SubjectName context;
  bool exists = true;
};

// Replaces, or removes, the association with the same identity.
struct PutAssociation {
  SharedAssociation association;
  bool exists = true;
};

// The number of a VersionName that stands for its whole subject.
constexpr int32_t whole_subject = 0;

struct PutAnnotation {
  VersionName name;
  std::optional<api::Annotation> annotation;
};

struct PutUser {
  std::string name;
  std::optional<api::User> user;
};

struct PutRule {
  api::Acl rule;
  bool exists = true;
};

// No ID up to and including `id` is issued from now on. A floor is never lowered.
struct RaiseIdFloor {
  SubjectName context;
  int32_t id = 0;
};

// An ID that was issued and purged. It changes nothing if the ID is known.
struct KeepOutline {
  SchemaKey key;
  Outline outline;
};

// Any state other than schemas and versions, as a JSON value under a kind and a name.
struct Entry {
  std::string kind;
  std::string name;
  std::optional<std::string> json;
};

// Entries of these kinds must not be readable by whoever can read a Kafka topic.
constexpr std::string_view user_kind = "user";
constexpr std::string_view secret_kind = "secret";

// An entry of a kind that has no record of its own. The state keeps its JSON as text.
struct PutExtra : Entry {};

// History rather than state: only its sequence number stays in memory.
struct AddAudit {
  std::shared_ptr<const api::AuditEntry> entry;
};

using Record = std::variant<PutVersion, EraseVersion, DeleteSubject, PutConfig, PutMode, PutContext,
                            PutAssociation, PutAnnotation, PutUser, PutRule, RaiseIdFloor,
                            KeepOutline, PutExtra, AddAudit>;

// An ID's first holder arrived; and its last one went.
struct AddedSchema {
  Ref<Schema> schema;
};

struct PurgedSchema {
  SchemaKey key;
  Outline outline;
};

// What applying records did, row by row, so that a store needs no rules of its own.
using Change = std::variant<AddedSchema, PurgedSchema, PutVersion, EraseVersion, Entry, AddAudit>;

Entry entry_of(const PutConfig& record);
Entry entry_of(const PutMode& record);
Entry entry_of(const PutContext& record);
Entry entry_of(const PutAssociation& record);
Entry entry_of(const PutAnnotation& record);
Entry entry_of(const PutUser& record);
Entry entry_of(const PutRule& record);
Entry entry_of(const RaiseIdFloor& record);
inline Entry entry_of(const PutExtra& record) { return record; }
// The record that puts a stored entry back or, if it has no JSON, removes it.
Result<Record> record_of(const Entry& entry);

}  // namespace tenet::registry
