// What the library has to say when nothing has failed: that a schema in use is deprecated.
#pragma once

#include <functional>
#include <string_view>

namespace tenet {

// Given one line with no control characters. It may be called on any thread, also the library's
// own, and must not throw.
using WarningHandler = std::function<void(std::string_view message)>;

// For the whole process. An empty handler brings back the default, which prints on standard error.
void set_warning_handler(WarningHandler handler);

}  // namespace tenet
