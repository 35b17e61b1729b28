// From binary to other encodings, with no value in between.
#pragma once

#include <tenet/avro/binary.h>

#include "avro/codec/layout.h"

namespace tenet::avro::detail {

// Defaults and names make output longer than input, but only an attack does so past this.
constexpr size_t max_output_bytes(size_t input_bytes) { return (64 << 20) + 256 * input_bytes; }

// Each reads one value. The caller looks for a failure on both sides.
void write_resolved(Reader& in, const Move& move, Writer& out);
void write_json(Reader& in, const Shape& shape, Writer& out, const JsonOptions& options);

}  // namespace tenet::avro::detail
