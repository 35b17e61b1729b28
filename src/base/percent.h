#pragma once

#include <string>
#include <string_view>

namespace tenet {

// Every byte but the unreserved characters of RFC 3986 becomes %XX.
std::string percent_encoded(std::string_view text);

}  // namespace tenet
