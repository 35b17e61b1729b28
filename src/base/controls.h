// Control characters, of ASCII or of the C1 block, can steer a terminal or forge a line of a log.
#pragma once

#include <string>
#include <string_view>

namespace tenet {

bool has_control_character(std::string_view text);

// With a space for each.
std::string without_controls(std::string_view text);

}  // namespace tenet
