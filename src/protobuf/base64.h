// Standard base64, in which descriptors travel.
#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace tenet::protobuf {

std::string encode_base64(std::string_view bytes);

// With or without padding.
std::optional<std::string> decode_base64(std::string_view text);

}  // namespace tenet::protobuf
