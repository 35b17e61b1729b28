// Undoing a soft deletion.
#pragma once

#include <set>

#include "registry/transaction.h"

namespace tenet::registry {

struct Restoration {
  SubjectName subject;
  std::optional<int32_t> number;  // Otherwise every soft-deleted version.
  bool force = false;             // Skip the compatibility checks.
  std::set<int32_t> left_out;     // These stay deleted.
};

// Tells from a subject's audit trail which versions were gone before the whole subject went.
// Undoing that removal must not bring them back: one of them may be the highest.
class EarlierRemovals {
 public:
  EarlierRemovals(const State& state, const SubjectName& subject);

  // Takes the entries newest first. False once older ones do not matter.
  bool add(const api::AuditEntry& entry);
  // Empty if the last removal was of one version.
  [[nodiscard]] const std::set<int32_t>& numbers() const { return numbers_; }

 private:
  std::set<int32_t> undecided_;
  std::set<int32_t> numbers_;
  bool has_passed_removal_ = false;
};

// A version comes back with its number, ID, name and state. It must fit between the versions that
// are live, as if they had been registered in order. Returns the numbers restored.
Result<std::vector<int32_t>> restore(Transaction& txn, const Restoration& request);

}  // namespace tenet::registry
