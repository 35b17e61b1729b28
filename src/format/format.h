#pragma once

#include <array>
#include <cstdint>
#include <string_view>

namespace tenet {

// The numbers are stored.
enum class Format : uint8_t { avro = 0, json = 1, protobuf = 2 };

constexpr std::array<std::string_view, 3> names_of(Format) { return {"AVRO", "JSON", "PROTOBUF"}; }

}  // namespace tenet
