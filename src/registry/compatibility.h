// Whether a schema may follow the versions that a subject has.
#pragma once

#include "api/requests.h"
#include "registry/link.h"

namespace tenet::registry {

// Why not, in the shapes of Confluent's `messages`. Empty if it may.
using Reasons = std::vector<std::string>;

// Against those of `versions` (newest first) that are live and that the config selects.
Result<Reasons> reasons_against(Transaction& txn, const Linked& schema,
                                const State::Versions& versions, const api::Config& config);

// The refusal of a registration.
Failure incompatible(const SubjectName& subject, const Reasons& reasons,
                     std::string_view remark = {});
// That refusal, explained, if `schema` may not follow the subject's versions.
Status require_compatible(Transaction& txn, const SubjectName& subject, const Linked& schema,
                          const api::Config& config);

struct CompatibilityTest {
  SubjectName subject;
  const api::Content& content;
  std::optional<int32_t> version;  // Only this one, in place of those that the level selects.
  bool normalize = false;
  std::optional<api::Level> level;  // In place of the subject's.
};

Result<Reasons> test_compatibility(Transaction& txn, const CompatibilityTest& test);

// The steps of a test, for explaining one.

struct PreparedTest {
  Submission submission;
  State::Versions versions;  // Newest first.
  api::Config config;
};
Result<PreparedTest> prepare(Transaction& txn, const CompatibilityTest& test);

// A version that a schema is checked against.
struct Comparand {
  Linked linked;
  int32_t number = 0;
};
// The versions that are live and in the schema's group, until `visit` returns false. If the level
// is not transitive, only the first.
Status for_each_comparand(Facts& facts, const Linked& schema, const State::Versions& versions,
                          const api::Config& config,
                          const std::function<Result<bool>(const Version&)>& visit);
// Stands for the version and all that it refers to in the key of a fact, without reading any.
std::string comparand_key(const Version& version);
// At the cost of the check's budget, so only while a fact is computed.
Result<Linked> link_comparand(Transaction& txn, const Version& version);

Result<Reasons> reserved_reasons(Facts& facts, const Linked& schema,
                                 const State::Versions& versions, const api::Config& config);
std::string withheld_reason(int32_t version);

}  // namespace tenet::registry
