// Bringing many subjects to the content that is wanted for them, in one command.
#pragma once

#include "registry/plan.h"
#include "registry/transaction.h"

namespace tenet::registry {

// Tries the request on a copy of the state, and goes on past each refusal. It needs only Read: a
// step that the caller could not apply gets a warning.
Result<Plan> make_plan(Transaction& txn, const PlanRequest& request);

// Fails at the first refusal, or if the steps are not those of the request's digest. With nothing
// left to change it succeeds whatever the digest, so that a lost reply can be asked for again.
Result<Plan> apply_plan(Transaction& txn, const PlanRequest& request);

}  // namespace tenet::registry
