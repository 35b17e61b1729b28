// The file of `tenet serve --config`: TOML's `name = value` lines, where quotes are optional.
#pragma once

#include <string>
#include <vector>

#include "base/failure.h"

namespace tenet::cli {

struct ConfigEntry {
  std::string name;
  std::string value;  // The items of a list are joined by commas.
  size_t line;
};

// An error starts with the line's number, and quotes no value.
Result<std::vector<ConfigEntry>> parse_config(std::string_view text);

}  // namespace tenet::cli
