// Avro's binary and JSON encodings, resolution, single objects, decimals and container files.
#pragma once

#include <tenet/avro/schema.h>

namespace tenet::fuzz {

// `input` is in either encoding. `reader` may be null.
void check_avro_value(const avro::Schema& writer, const avro::Schema* reader,
                      std::string_view input);
void check_avro_container(std::string_view bytes);

}  // namespace tenet::fuzz
