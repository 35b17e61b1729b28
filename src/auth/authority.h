// A certificate authority, and the certificates that it issues. All text is PEM.
#pragma once

#include <chrono>
#include <span>
#include <string>

#include "base/failure.h"

namespace tenet::auth {

struct Authority {
  std::string certificates;  // The one of `key`, and any others, in any order.
  std::string key;
};

struct Issued {
  std::string certificate;  // Followed by any intermediate ones.
  std::string key;
  std::string authority;
  std::string fingerprint;
};

constexpr std::chrono::days server_certificate_life(90);

Result<Authority> generate_authority();

// `names` are host names and IP addresses.
Result<Issued> issue_server_certificate(const Authority& authority,
                                        std::span<const std::string> names);
// Its subject is `CN=name`.
Result<Issued> issue_client_certificate(const Authority& authority, const std::string& name);

}  // namespace tenet::auth
