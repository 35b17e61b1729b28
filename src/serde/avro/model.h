#pragma once

#include "serde/core/model.h"

namespace tenet::serde::detail {

Result<SharedModel> parse_avro_schema(const Source& source);

}  // namespace tenet::serde::detail
