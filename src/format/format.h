#pragma once

#include <array>
#include <string_view>

#include <tenet/schema.h>

namespace tenet {

constexpr std::array<std::string_view, 3> names_of(Format) { return {"AVRO", "JSON", "PROTOBUF"}; }

}  // namespace tenet
