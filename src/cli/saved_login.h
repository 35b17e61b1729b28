// What `tenet login` keeps, in a file that only its owner can read:
// $XDG_CONFIG_HOME/tenet/logins.json, by default under ~/.config.
#pragma once

#include <vector>

#include <tenet/properties.h>

#include "base/failure.h"

namespace tenet::cli {

struct SavedLogin {
  std::string url;      // One or more addresses, with no credentials in them.
  Properties registry;  // Each name starts with `schema.registry.`.
  Properties kafka;     // Under librdkafka's names.
};

// Empty if the user has no home.
std::string logins_path();

// The first is the one in use.
Result<std::vector<SavedLogin>> read_logins();

// Replaces the file in one step.
Status write_logins(const std::vector<SavedLogin>& logins);

}  // namespace tenet::cli
