// A plan as people read it.
#pragma once

#include "registry/plan.h"

namespace tenet::cli {

// A row for each step that does something or has a warning, then a summary and the digest.
std::string plan_text(const registry::Plan& plan);

}  // namespace tenet::cli
