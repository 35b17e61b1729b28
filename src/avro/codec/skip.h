#pragma once

#include <tenet/avro/detail/reader.h>

#include "avro/codec/layout.h"

namespace tenet::avro::detail {

// Passes over one value, checking it as a decoder would.
Reader skip(Reader in, const Shape& shape);

}  // namespace tenet::avro::detail
