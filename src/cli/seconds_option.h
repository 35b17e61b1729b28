#pragma once

#include <chrono>

#include "base/text.h"
#include "cli/options.h"

namespace tenet::cli {

inline void add_seconds(Options& options, const char* name, std::chrono::seconds& target,
                        const char* help) {
  options.add({name, "SECONDS", help, std::to_string(target.count()),
               [&target](std::string_view text) -> Status {
                 target = std::chrono::seconds(parse_integer<int32_t>(text).value_or(0));
                 if (target.count() > 0) return {};
                 return fail(Code::bad_request, "'{}' is not a number of seconds", text);
               }});
}

}  // namespace tenet::cli
