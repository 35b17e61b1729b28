#pragma once

#include "avro/schema.h"
#include "explain/structure.h"

namespace tenet::avro::advice {

Result<explain::Structure> structure_of(const Schema& schema, Budget& budget);

}  // namespace tenet::avro::advice
