#include "server/guard.h"

#include <algorithm>

#include "base/text.h"
#include "http/url.h"
#include "server/cluster/cluster.h"

namespace tenet::server {
namespace {

bool is_listed(const std::vector<std::string>& list, std::string_view name) {
  return std::ranges::any_of(
      list, [&](const std::string& entry) { return equals_ignoring_case(entry, name); });
}

// A page can point its own DNS name at 127.0.0.1, and then only this header gives it away. The
// names of a server on a network cannot be known here, unless they are listed.
Status check_host(const Node& node, std::string_view header) {
  const std::vector<std::string>& allowed = node.settings.allowed_hosts;
  const std::string_view host = http::split_authority(header).host;
  if (header.empty() || http::is_loopback_host(host) || is_listed(allowed, host)) return {};
  if (allowed.empty() && !node.http.is_loopback()) return {};
  if (node.cluster != nullptr && node.cluster->is_own_authority(header)) return {};
  return fail(Code::forbidden,
              "The Host '{}' is not a name of this registry (setting allowed-hosts)",
              excerpt(host));
}

bool is_own_origin(const http::Request& request) {
  const std::string_view origin = request.origin;
  const size_t scheme_end = origin.find("://");
  return scheme_end != std::string_view::npos &&
         equals_ignoring_case(origin.substr(scheme_end + 3), request.host);
}

}  // namespace

Status check_host_and_origin(const Node& node, const http::Request& request,
                             http::Response& response) {
  TENET_TRY(check_host(node, request.host));
  if (request.origin.empty() || is_own_origin(request)) return {};
  if (!is_listed(node.settings.allowed_origins, request.origin)) {
    return fail(Code::forbidden,
                "Pages of the Origin '{}' may not use this registry (setting allowed-origins)",
                excerpt(request.origin));
  }
  response.add_header("Access-Control-Allow-Origin", request.origin);
  response.add_header("Vary", "Origin");
  if (request.method == "OPTIONS") {
    response.add_header("Access-Control-Allow-Methods", "GET, POST, PUT, DELETE");
    response.add_header("Access-Control-Allow-Headers", request.preflight_headers);
  }
  return {};
}

}  // namespace tenet::server
