// The step of each request that finds its caller.
#include "base/ip_address.h"
#include "server/signin/parts.h"

namespace tenet::server {
namespace {

using Parts = SignIn::Parts;

// A browser answers a Basic challenge with a dialog of its own, so the web UI gets another.
Failure challenge(const Parts& parts, Call& call, Error error) {
  if (error.code != Code::credentials_refused) return Failure(std::move(error));
  http::Response& response = call.response();
  if (!call.request().intent.empty() || !parts.channel(call).is_private() ||
      call.request().cookie.find(session_cookie) != std::string::npos) {
    response.add_header("WWW-Authenticate", R"(Session realm="Tenet")");
  } else {
    response.add_header("WWW-Authenticate", R"(Basic realm="Tenet", charset="UTF-8")");
  }
  if (parts.recogniser && parts.recogniser->takes_tokens()) {
    response.add_header("WWW-Authenticate", R"(Bearer realm="Tenet")");
  }
  return Failure(std::move(error));
}

Failure turn_away(Parts& parts, Call& call, Error error) {
  if (error.code == Code::too_many_requests) call.response().add_header("Retry-After", "1");
  if (error.code != Code::unavailable) parts.failures.add(call, error);
  return challenge(parts, call, std::move(error));
}

}  // namespace

Result<bool> SignIn::identify(Call& call, const registry::State& state) {
  Parts& parts = *parts_;
  const Channel channel = parts.channel(call);
  if (channel.is_proxied) {
    const std::string address(channel.address);
    call.caller.address = canonical_address(address).value_or(address);
  }
  if (!parts.recogniser) return check_open_node(parts.node, state).map([] { return true; });

  // A probe with an outdated password still gets its answer.
  const Route& route = *call.route();
  const bool is_open = route.permission == Permission::open;
  if (is_open && route.path != session_path) return true;

  Result<Identity> identity = parts.recogniser->recognise(call.request(), channel, state);
  if (!identity) {
    if (identity.error().code == Code::need_facts) return false;
    return turn_away(parts, call, std::move(identity.error()));
  }
  // Here, not in the handler, so that the browser forgets the session even if the store is down.
  if (route.kind == Route::Kind::sign_out && !call.request().intent.empty()) {
    parts.set_cookie(call, "", 0);
  }
  if (identity->name.empty() && !is_open) {
    return challenge(parts, call, {Code::credentials_refused, "This registry needs sign-in"});
  }
  call.caller.name = std::move(identity->name);
  call.caller.superuser = identity->superuser;
  return true;
}

void SignIn::check(Call& call, std::function<void(Status)> then) {
  Parts& parts = *parts_;
  TENET_ASSERT(parts.recogniser.has_value());
  parts.recogniser->check(call.request(), call.caller.address,
                          [&parts, &call, then = std::move(then)](Status status) {
                            if (!status) return then(turn_away(parts, call, status.error()));
                            // The threads that check are too few and too slow for anything else.
                            parts.node.readers.run([then] { then({}); });
                          });
}

}  // namespace tenet::server
