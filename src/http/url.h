// Taking apart what a request line and its Host header say.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/failure.h"

namespace tenet::http {

// A request's path and query, decoded. Its views point into itself.
class Target {
 public:
  struct Parameter {
    std::string_view name;
    std::string_view value;
  };

  Target() = default;
  Target(const Target&) = delete;
  Target& operator=(const Target&) = delete;

  // Fails on a bad escape, or on text that is not UTF-8.
  Status parse(std::string_view target);

  // Split before decoding, so `%2F` stays inside its segment. A trailing slash adds none.
  std::vector<std::string_view> segments;
  std::vector<Parameter> query;

 private:
  Result<std::string_view> decode(std::string_view text, char plus);

  std::string decoded_;
};

struct Authority {
  std::string_view host;  // An IPv6 address loses its brackets.
  std::string_view port;  // Empty if there is none.
};

Authority split_authority(std::string_view text);

// What lies between a URL's `://` and its path. Empty if it has no scheme.
std::string_view authority_of(std::string_view url);

// `localhost`, a name under it, or a loopback address. It looks nothing up.
bool is_loopback_host(std::string_view host);

}  // namespace tenet::http
