#include "server/signin/channel.h"

#include <algorithm>

#include <arpa/inet.h>

#include "base/text.h"
#include "http/url.h"

namespace tenet::server {
namespace {

using Address = std::array<uint8_t, 16>;

std::optional<Address> parse_address(std::string_view text) {
  const std::string as_v6 = (text.find(':') == text.npos ? "::ffff:" : "") + std::string(text);
  Address address{};
  if (inet_pton(AF_INET6, as_v6.c_str(), address.data()) != 1) return std::nullopt;
  return address;
}

// Some proxies add the client's port.
std::string_view without_port(std::string_view hop) {
  return parse_address(hop) ? hop : http::split_authority(hop).host;
}

}  // namespace

Result<Network> Network::parse(std::string_view text) {
  const std::string_view host = text.substr(0, text.find('/'));
  const std::optional<Address> first = parse_address(host);
  const size_t all_bits = host.find(':') == host.npos ? 32 : 128;
  const std::optional<size_t> bits =
      host == text ? all_bits : parse_integer<size_t>(text.substr(host.size() + 1));
  if (!first || !bits || *bits > all_bits) {
    return fail(Code::invalid_setting,
                "'{}' is neither an IP address nor a range such as 10.0.0.0/8", excerpt(text));
  }
  Network network;
  network.first_ = *first;
  network.bits_ = *bits + 128 - all_bits;
  return network;
}

bool Network::contains(std::string_view address) const {
  const std::optional<Address> other = parse_address(address);
  if (!other || !std::equal(first_.begin(), first_.begin() + bits_ / 8, other->begin())) {
    return false;
  }
  return bits_ % 8 == 0 || (first_[bits_ / 8] ^ (*other)[bits_ / 8]) >> (8 - bits_ % 8) == 0;
}

bool Channel::is_private() const {
  return is_encrypted || (!is_proxied && http::is_loopback_host(address));
}

Channel channel_of(const http::Request& request, std::span<const Network> proxies) {
  const auto is_proxy = [&](std::string_view address) {
    return std::ranges::any_of(proxies, [&](const Network& net) { return net.contains(address); });
  };
  Channel channel{.address = request.peer_address, .is_encrypted = request.is_tls};
  if (!is_proxy(channel.address)) return channel;

  channel.is_proxied = true;
  channel.is_encrypted = std::ranges::none_of(
      split(request.forwarded_proto, ','),
      [](std::string_view scheme) { return equals_ignoring_case(trim(scheme), "http"); });
  // Each proxy appends its own client, so all before the last stranger is that stranger's word.
  std::vector<std::string_view> hops = split(request.forwarded_for, ',');
  for (; !hops.empty() && is_proxy(channel.address); hops.pop_back()) {
    std::string_view hop = without_port(trim(hops.back()));
    if (!parse_address(hop)) break;
    if (hop.starts_with("::ffff:") && hop.find('.') != hop.npos) hop.remove_prefix(7);
    channel.address = hop;
  }
  return channel;
}

}  // namespace tenet::server
