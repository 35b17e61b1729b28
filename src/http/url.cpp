#include "http/url.h"

#include <arpa/inet.h>

#include "base/percent.h"
#include "base/text.h"

namespace tenet::http {
namespace {

// Removes and returns what comes before the separator.
std::string_view take_until(std::string_view& text, char separator) {
  const std::string_view head = text.substr(0, text.find(separator));
  text.remove_prefix(std::min(text.size(), head.size() + 1));
  return head;
}

}  // namespace

Status Target::parse(std::string_view target) {
  decoded_.reserve(target.size());  // Decoding never lengthens, so the views stay valid.
  std::string_view path = take_until(target, '?');
  if (!path.starts_with('/')) return fail(Code::bad_request, "The path must start with '/'");
  path.remove_prefix(1);
  segments.reserve(8);
  while (!path.empty()) {
    TENET_ASSIGN(segments.emplace_back(), decode(take_until(path, '/'), '+'));
    if (segments.back().empty()) return fail(Code::bad_request, "The path has an empty segment");
  }
  while (!target.empty()) {
    std::string_view pair = take_until(target, '&');
    Parameter& parameter = query.emplace_back();
    TENET_ASSIGN(parameter.name, decode(take_until(pair, '='), ' '));
    TENET_ASSIGN(parameter.value, decode(pair, ' '));
  }
  return {};
}

Result<std::string_view> Target::decode(std::string_view text, char plus) {
  const size_t start = decoded_.size();
  uint8_t all_bits = 0;
  for (const char* next = text.begin(); next != text.end(); ++next) {
    uint8_t byte = *next == '+' ? plus : *next;
    if (*next == '%') {
      const std::optional<uint8_t> escaped = percent_escape({next, text.end()});
      if (!escaped) {
        return fail(Code::bad_request, "The URL has a '%' without two hexadecimal digits after it");
      }
      byte = *escaped;
      next += 2;
    }
    all_bits |= byte;
    decoded_ += static_cast<char>(byte);
  }
  const std::string_view result = std::string_view(decoded_).substr(start);
  if (all_bits < 0x80 || is_valid_utf8(result)) return result;
  return fail(Code::bad_request, "The URL has text that is not UTF-8");
}

Authority split_authority(std::string_view text) {
  Authority authority{text};
  const size_t colon = text.rfind(':');
  if (colon != std::string_view::npos && !text.ends_with(']')) {
    authority = {text.substr(0, colon), text.substr(colon + 1)};
  }
  if (authority.host.starts_with('[') && authority.host.ends_with(']')) {
    authority.host = authority.host.substr(1, authority.host.size() - 2);
  }
  return authority;
}

std::string_view authority_of(std::string_view url) {
  const size_t scheme_end = url.find("://");
  if (scheme_end == std::string_view::npos) return {};
  url.remove_prefix(scheme_end + 3);
  return url.substr(0, url.find_first_of("/?#"));
}

bool is_loopback_host(std::string_view host) {
  if (host == "127.0.0.1") return true;
  if (equals_ignoring_case(host.substr(host.rfind('.') + 1), "localhost")) return true;
  const std::string text(host);
  in_addr v4{};
  in6_addr v6{};
  if (inet_pton(AF_INET, text.c_str(), &v4) == 1) return ntohl(v4.s_addr) >> 24 == IN_LOOPBACKNET;
  return inet_pton(AF_INET6, text.c_str(), &v6) == 1 && IN6_IS_ADDR_LOOPBACK(&v6);
}

}  // namespace tenet::http
