// The changes that a command can make, and the rows of storage that they touch.
#pragma once

#include <optional>
#include <variant>
#include <vector>

#include "api/config.h"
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

using Record = std::variant<PutVersion, EraseVersion, DeleteSubject, PutConfig, PutMode, PutContext,
                            PutAssociation>;

// An ID's first holder arrived; and its last one went.
struct AddedSchema {
  Ref<Schema> schema;
};

struct PurgedSchema {
  SchemaKey key;
};

// Any state other than schemas and versions, as a JSON value under a kind and a name.
struct Entry {
  std::string kind;
  std::string name;
  std::optional<std::string> json;
};

// What applying records did, row by row, so that a store needs no rules of its own.
using Change = std::variant<AddedSchema, PurgedSchema, PutVersion, EraseVersion, Entry>;

Entry entry_of(const PutConfig& record);
Entry entry_of(const PutMode& record);
Entry entry_of(const PutContext& record);
Entry entry_of(const PutAssociation& record);
// The record that puts a stored entry back.
Result<Record> record_of(const Entry& entry);

}  // namespace tenet::registry
