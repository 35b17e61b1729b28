// Finding the version of a subject that holds some content.
#pragma once

#include "api/requests.h"
#include "registry/link.h"

namespace tenet::registry {

struct Match {
  Found version;
  bool identical = true;  // Otherwise it is only equivalent: the same but for, say, property order.
  bool created = false;   // By this request.
};

struct MatchOptions {
  Deleted deleted = Deleted::hidden;
  std::optional<int32_t> id;  // Only a version with this ID matches.
};

// An identical version if there is one, or else the newest equivalent one.
Result<std::optional<Match>> match(Transaction& txn, const SubjectName& subject,
                                   const Submission& submission, MatchOptions options);

Result<bool> is_equivalent(Transaction& txn, const Submission& submission, const Version& version);

// Whether a schema that still has a holder has exactly the candidate's content.
Result<bool> is_identical(Facts& facts, const Candidate& candidate, const Schema& schema);

struct Lookup {
  SubjectName subject;
  const api::Content& content;
  bool normalize = false;
  Deleted deleted = Deleted::hidden;
};

// An unqualified subject is also tried in the other contexts.
Result<Match> look_up(Transaction& txn, const Lookup& lookup);

// The newest version, other than disabled ones, whose metadata has all of these properties.
Result<Found> find_by_properties(Transaction& txn, const SubjectName& subject,
                                 const api::StringMap<std::string>& properties, Deleted deleted);

CandidateOptions candidate_options(const api::Config& config, bool normalize);

// What a new version's metadata and rules become: its own or else those of the previous version,
// over the config's defaults and under its overrides.
Result<api::Attributes> inherit_attributes(Transaction& txn, api::Attributes own,
                                           const Version* previous, const api::Config& config);

}  // namespace tenet::registry
