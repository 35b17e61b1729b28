#pragma once

#include <tenet/avro/detail/reader.h>

#include "avro/codec/layout.h"

namespace tenet::avro::detail {

// Passes over one value, checking it as a decoder would.
const char* skip(const char* at, Input* input, const Shape& shape);

}  // namespace tenet::avro::detail
