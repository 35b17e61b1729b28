// Everything the registry knows, as a value. Copying is O(1), and copies share their structure.
// Only `apply` and `StateBuilder` change one; a published State never changes.
#pragma once

#include <limits>

#include "base/map.h"
#include "registry/acl_index.h"
#include "registry/record.h"

namespace tenet::registry {

constexpr int32_t highest_number = std::numeric_limits<int32_t>::max();

struct Subject {
  uint32_t key = 0;  // Stands for the name in indexes. It differs from run to run.
  int32_t versions = 0;
  int32_t live_versions = 0;
  int32_t latest = 0;  // The highest live version, or 0.
};

struct VersionKey {
  uint32_t subject = 0;
  int32_t number = 0;

  auto operator<=>(const VersionKey&) const = default;
};

struct ShapeKey {
  // Versions with references are listed under this shape too, as an inlined schema may match them.
  static constexpr uint32_t has_references = 0;

  uint32_t subject = 0;
  uint32_t shape = 0;
  int32_t number = 0;

  auto operator<=>(const ShapeKey&) const = default;
};

struct GuidKey {
  Guid guid;
  SchemaKey schema;

  auto operator<=>(const GuidKey&) const = default;
};

// A version that has a schema's ID. The live ones sort first.
struct Holder {
  SubjectName context;
  int32_t id = 0;
  bool deleted = false;
  VersionName version;

  auto operator<=>(const Holder&) const = default;
};

struct Referrer {
  VersionName target;
  SchemaKey schema;

  auto operator<=>(const Referrer&) const = default;
};

// A subject of a named context, sorted so that the same name in every context is one run.
struct Namesake {
  SubjectName subject;

  auto operator<=>(const Namesake& other) const {
    return std::pair(subject.unqualified(), subject.text()) <=>
           std::pair(other.subject.unqualified(), other.subject.text());
  }
};

struct State {
  Map<SubjectName, Subject> subjects;
  Map<VersionKey, Version> versions;
  // Every ID ever issued. One with no holder left keeps only its outline.
  Map<SchemaKey, Ref<Schema>> schemas;
  Set<SubjectName> contexts;  // Other than the default one.
  Map<SubjectName, std::shared_ptr<const api::Config>> configs;
  Map<SubjectName, api::Mode> modes;
  AssociationIndex associations;
  // Read them through registry/lifecycle.h, which knows when one no longer applies.
  Map<VersionName, std::shared_ptr<const api::Annotation>> annotations;
  // A user's pointer changes whenever the user does.
  Map<std::string, std::shared_ptr<const api::User>> users;
  AclIndex rules;
  Map<SubjectName, int32_t> id_floors;                           // By context.
  Map<std::pair<std::string, std::string>, std::string> extras;  // JSON, by kind and name.
  int64_t audit_sequence = 0;                                    // Of the last entry.

  // Indexes over the above.
  Map<Holder, Timestamp> holders;
  Set<GuidKey> guids;
  Set<ShapeKey> shapes;
  Set<Referrer> referrers;
  Set<Namesake> namesakes;
  uint32_t last_subject_key = 0;

  using Versions = Map<VersionKey, Version>::Range;
  // Oldest first, soft-deleted ones too. A null subject has none.
  [[nodiscard]] Versions versions_of(const Subject* subject) const;
  // Null if there is none.
  [[nodiscard]] const Version* version(const Subject* subject, int32_t number) const;
  [[nodiscard]] const Version* latest(const Subject* subject) const;

  [[nodiscard]] Map<Holder, Timestamp>::Range holders_of(const SchemaKey& schema) const;
  // The live, or the soft-deleted, versions of `subject` with this ID, newest first.
  [[nodiscard]] Map<Holder, Timestamp>::Range holders_in(const SubjectName& subject, int32_t id,
                                                         bool deleted) const;
  [[nodiscard]] Set<GuidKey>::Range with_guid(const Guid& guid) const;
  // In the context of `subject` only.
  [[nodiscard]] Set<GuidKey>::Range with_guid(const Guid& guid, const SubjectName& subject) const;
  [[nodiscard]] Set<Referrer>::Range referrers_of(const VersionName& target) const;
  // Or the floor, if that is higher; 0 if none was issued.
  [[nodiscard]] int32_t highest_id(const SubjectName& context) const;

  // Null if there is none.
  [[nodiscard]] const std::string* extra(std::string_view kind, std::string_view name) const;
};

// Never fails, parses or checks a rule. Appends what it did to `changes`.
void apply(State& state, const Record& record, std::vector<Change>& changes);

}  // namespace tenet::registry
