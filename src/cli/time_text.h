// Times as commands print and take them. A time is milliseconds since 1970.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "base/failure.h"

namespace tenet::cli {

// "2025-02-03 09:15:00 UTC"; empty for 0, which stands for an unknown time.
std::string format_time(int64_t time_ms);

// A date (2025-02-03), a date and time (2025-02-03T09:15, with optional seconds and zone; UTC
// otherwise), or how long before `now_ms`: 90s, 15m, 2h, 7d, 1w.
Result<int64_t> parse_time(std::string_view text, int64_t now_ms);

}  // namespace tenet::cli
