// The step of each request that finds its caller, and what other parts ask of sign-in.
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
  if (route.method == "DELETE" && route.path == session_path && !call.request().intent.empty()) {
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

Result<Identity> Parts::identity(const Call& call, const registry::State& state) {
  if (!recogniser) return fail(Code::not_configured, "Sign-in is off (setting auth)");
  Result<Identity> found = recogniser->recognise(call.request(), channel(call), state);
  if (found || found.error().code != Code::need_facts) return found;
  return fail(Code::unavailable, "The credentials must be checked anew; try again");
}

void Parts::set_cookie(Call& call, std::string_view value, int64_t seconds) const {
  call.response().add_header(
      "Set-Cookie",
      fmt::format("{}={}; Max-Age={}; Path=/; HttpOnly; SameSite=Strict{}", session_cookie, value,
                  seconds, channel(call).is_encrypted ? "; Secure" : ""));
}

Result<std::shared_ptr<const CertificateKeeper::InUse>> Parts::tls() const {
  if (auto in_use = certificates ? certificates->in_use() : nullptr) return in_use;
  return fail(Code::not_configured, "This registry does not serve TLS (setting tls)");
}

Result<auth::Issued> issue_client_certificate(const Node& node, const std::string& name) {
  TENET_ASSIGN(const auto tls, node.sign_in->parts().tls());
  if (tls->issuer.key.empty()) {
    return fail(Code::not_configured,
                "This registry has no CA to issue certificates from (setting tls-ca-key)");
  }
  return auth::issue_client_certificate(tls->issuer, name);
}

std::string trusted_authorities(const Node& node) {
  const auto tls = node.sign_in->parts().tls();
  return tls ? (*tls)->trust.pem : "";
}

SignInCounts sign_in_counts(const Node& node) {
  const Parts& parts = node.sign_in->parts();
  const auto tls = parts.tls();
  return {.failures = parts.failures.total(),
          .password_hashes = parts.recogniser ? parts.recogniser->password_hashes() : 0,
          .certificate_expires_seconds = tls ? (*tls)->expires_seconds : 0};
}

}  // namespace tenet::server
