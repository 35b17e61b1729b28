// The check's findings together with their place in the plan, for explaining them.
#pragma once

#include "avro/plan.h"
#include "format/incompatibility.h"

namespace tenet::avro {

struct Finding {
  Incompatibility incompatibility;
  StepId step;
};

// What `check` reports, in its order.
std::vector<Finding> findings_of(const Plan& plan, const Schema& reader, const Schema& writer,
                                 const CheckOptions& options);

// The step at `position` among those directly inside `step`.
std::optional<StepId> part(const Plan& plan, const Step& step, uint32_t position);

}  // namespace tenet::avro
