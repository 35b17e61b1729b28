// From binary to other encodings, with no value in between.
#pragma once

#include <tenet/avro/binary.h>

#include "avro/codec/layout.h"

namespace tenet::avro::detail {

// Defaults and names make output longer than input, so it has a limit of its own.
constexpr size_t max_output_bytes(size_t input_bytes) { return (64 << 20) + 8 * input_bytes; }

// Each reads one value. The caller looks for a failure on both sides.
void write_resolved(Reader& in, const Move& move, Writer& out);
void write_json(Reader& in, const Shape& shape, Writer& out, const JsonOptions& options);

}  // namespace tenet::avro::detail
