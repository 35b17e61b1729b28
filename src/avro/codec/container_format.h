// What the reader and the writer of container files agree on.
#pragma once

#include <cstddef>
#include <string_view>

namespace tenet::avro::detail {

constexpr std::string_view container_magic = "Obj\x01";
constexpr std::string_view schema_key = "avro.schema";
constexpr std::string_view codec_key = "avro.codec";
constexpr size_t sync_bytes = 16;

}  // namespace tenet::avro::detail
