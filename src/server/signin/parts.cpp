#include "server/signin/parts.h"

#include <algorithm>

namespace tenet::server {
namespace {

using Parts = SignIn::Parts;

TlsOptions with_all_names(TlsOptions options, const Settings& settings) {
  std::vector<std::string>& names = options.names;
  for (const auto& more : {own_names(settings.http.host), settings.allowed_hosts}) {
    names.insert(names.end(), more.begin(), more.end());
  }
  std::ranges::sort(names);
  names.erase(std::unique(names.begin(), names.end()), names.end());
  return options;
}

}  // namespace

const AccessSettings& access_settings(const Node& node) {
  static const AccessSettings defaults;
  return node.settings.access != nullptr ? *node.settings.access : defaults;
}

Status check_open_node(const Node& node, const registry::State& state) {
  if (node.settings.auth || state.users.empty()) return {};
  return fail(Code::unavailable,
              "This registry has users, so it is served only with sign-in: start with --auth");
}

Parts::Parts(Node& owner)
    : node(owner), settings(access_settings(node)), provisioner(node, settings) {
  const Settings& all = node.settings;
  if (all.http.tls != nullptr) {
    certificates.emplace(with_all_names(settings.tls, all), all.auth, all.data_folder,
                         *all.http.tls);
  }
  if (all.auth) recogniser.emplace(settings, node.writer.published(), all.http.threads);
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
