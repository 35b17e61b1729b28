#pragma once

#include <string>
#include <string_view>

namespace tenet {

// With a space for each control character, of ASCII or of the C1 block, so that a user's text
// cannot forge a line of a log.
std::string without_controls(std::string_view text);

}  // namespace tenet
