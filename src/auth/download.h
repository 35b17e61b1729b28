#pragma once

#include <string>

#include "base/failure.h"

namespace tenet::auth {

// A small document of an identity provider, within five seconds. Redirects are not followed.
// `authority_file` replaces the system's authorities, unless it is empty.
Result<std::string> download(const std::string& url, const std::string& authority_file);

}  // namespace tenet::auth
