// A schema's text inside C++ source, where it must never become code.
#pragma once

#include <string>
#include <string_view>

namespace tenet::codegen {

// An ASCII string literal with exactly these bytes. Long ones take several lines.
std::string string_literal(std::string_view bytes);

// Lines that start with `indent` and "//".
std::string comment(std::string_view text, std::string_view indent);

}  // namespace tenet::codegen
