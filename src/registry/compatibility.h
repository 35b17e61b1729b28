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
Failure incompatible(const SubjectName& subject, const Reasons& reasons);

struct CompatibilityTest {
  SubjectName subject;
  const api::Content& content;
  std::optional<int32_t> version;  // Only this one, in place of those that the level selects.
  bool normalize = false;
};

Result<Reasons> test_compatibility(Transaction& txn, const CompatibilityTest& test);

}  // namespace tenet::registry
