// Where a request really came from, and whether anyone on the way could read it.
#pragma once

#include <array>
#include <span>

#include "base/failure.h"
#include "http/exchange.h"

namespace tenet::server {

class Network {
 public:
  // An IP address, or a range such as 10.0.0.0/8.
  static Result<Network> parse(std::string_view text);

  [[nodiscard]] bool contains(std::string_view address) const;

 private:
  std::array<uint8_t, 16> first_{};  // IPv4 in its IPv6 form.
  size_t bits_ = 0;
};

struct Channel {
  std::string_view address;  // It points into the request.
  bool is_proxied = false;
  bool is_encrypted = false;

  // A password may cross it.
  [[nodiscard]] bool is_private() const;
};

// Only `proxies` are believed about whom they speak for.
Channel channel_of(const http::Request& request, std::span<const Network> proxies);

}  // namespace tenet::server
