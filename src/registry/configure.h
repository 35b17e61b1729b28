// Config and modes: what holds for a subject, and the commands that change it.
// A scope is a subject, a context, the default context (the empty name) or `:.__GLOBAL:`.
#pragma once

#include "registry/transaction.h"

namespace tenet::registry {

// Each field comes from the nearest scope that sets it: the subject, its context, `:.__GLOBAL:`.
// The level is always filled in.
api::Config effective_config(const Transaction& txn, const SubjectName& scope);
api::Mode effective_mode(const State& state, const SubjectName& scope);

// What is set on the scope itself, with the level in force.
Result<api::Config> own_config(const Transaction& txn, const SubjectName& scope);
Result<api::Mode> own_mode(const State& state, const SubjectName& scope);

// The subject that requests for `name` go to: its alias, if it has one.
SubjectName follow_alias(const State& state, SubjectName name);

constexpr bool is_importing(api::Mode mode) {
  return mode == api::Mode::import || mode == api::Mode::forward;
}
Status require_writable(const State& state, const SubjectName& scope);

// Returns what is now stored.
Result<api::Config> update_config(Transaction& txn, const SubjectName& scope,
                                  const api::ConfigUpdate& update);
// These two return what was there.
Result<api::Config> delete_config(Transaction& txn, const SubjectName& scope);
enum class Reach { scope_only, with_subjects };
Result<std::optional<api::Mode>> delete_mode(Transaction& txn, const SubjectName& scope,
                                             Reach reach);

struct ModeChange {
  std::optional<api::Mode> mode;
  bool force = false;  // Enter IMPORT although the scope has versions.
};
Status set_mode(Transaction& txn, const SubjectName& scope, ModeChange change);

}  // namespace tenet::registry
