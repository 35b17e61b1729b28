#pragma once

#include <array>
#include <optional>
#include <string>

#include <arpa/inet.h>

namespace tenet {

// As a connection's peer is spelt, since rules compare hosts as text. Nothing if it is no address.
inline std::optional<std::string> canonical_address(const std::string& text) {
  const std::string as_v6 = text.find(':') == text.npos ? "::ffff:" + text : text;
  in6_addr address{};
  if (inet_pton(AF_INET6, as_v6.c_str(), &address) != 1) return std::nullopt;
  std::array<char, INET6_ADDRSTRLEN> spelt{};
  return IN6_IS_ADDR_V4MAPPED(&address)
             ? inet_ntop(AF_INET, &address.s6_addr[12], spelt.data(), spelt.size())
             : inet_ntop(AF_INET6, &address, spelt.data(), spelt.size());
}

}  // namespace tenet
