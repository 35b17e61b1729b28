#include "cli/serve_access.h"

#include <csignal>

#include <unistd.h>

#include "base/text.h"
#include "cli/input.h"
#include "cli/seconds_option.h"
#include "http/tls.h"
#include "http/url.h"

namespace tenet::cli {
namespace {

constexpr size_t shortest_password = 12;
constexpr size_t longest_password = 1024;

void declare_tls(Options& options, server::TlsOptions& tls) {
  options.add_switch("tls", tls.is_on, "Serve HTTPS; with no files given, from a generated CA");
  options.add_text("tls-cert", "FILE", tls.certificate_file,
                   "The server's certificate and its chain, as PEM; reloaded when it changes");
  options.add_text("tls-key", "FILE", tls.key_file, "That certificate's key");
  options.add_text("tls-ca", "FILE", tls.authority_file,
                   "The CA that clients and other nodes should trust");
  options.add_text("tls-ca-key", "FILE", tls.authority_key_file,
                   "That CA's key, to issue the server's and users' certificates from it");
  options.add_text("tls-key-password", "TEXT", tls.key_password, "For encrypted keys");
  options.add_list("tls-names", "HOST", tls.names,
                   "More names and addresses for a certificate that Tenet issues itself");
  options.add_text("tls-client-ca", "FILE", tls.client_authority_file,
                   "Other CAs whose client certificates sign in, under their subject");
}

void declare_oidc(Options& options, server::OidcOptions& oidc) {
  options.add_text("oidc-issuer", "URL", oidc.issuer, "Accept this provider's bearer tokens");
  options.add_text("oidc-audience", "TEXT", oidc.audience, "The `aud` that a token must have");
  options.add_text("oidc-keys", "FILE|URL", oidc.keys,
                   "The provider's key set; by default the issuer is asked where it is");
  options.add_text("oidc-ca", "FILE", oidc.authority_file, "The CA of the provider's address");
  options.add_text("oidc-name-claim", "CLAIM", oidc.name_claim,
                   "The claim that names the caller, after `oidc:`");
  add_seconds(options, "oidc-refresh", oidc.refresh, "How often to fetch the key set");
}

struct GivenAccess {
  std::string_view name;
  bool is_given = false;

  GivenAccess(std::string_view flag, bool value) : name(flag), is_given(value) {}
  GivenAccess(std::string_view flag, const std::string& value)
      : GivenAccess(flag, !value.empty()) {}
};

// An option that would be ignored is an error: whoever gave it believes that it protects them.
Status check_needs(bool auth, const server::AccessSettings& access) {
  const server::TlsOptions& tls = access.tls;
  const server::OidcOptions& oidc = access.oidc;
  const GivenAccess signs_in("auth", auth);
  const GivenAccess issuer("oidc-issuer", oidc.issuer);
  const std::pair<GivenAccess, GivenAccess> needs[] = {
      {{"admin-password", access.admin_password}, signs_in},
      {{"reset-admin", access.reset_admin}, signs_in},
      {{"tls-client-ca", tls.client_authority_file}, signs_in},
      {issuer, signs_in},
      {issuer, {"oidc-audience", oidc.audience}},
      {{"oidc-audience", oidc.audience}, issuer},
      {{"oidc-keys", oidc.keys}, issuer},
      {{"oidc-ca", oidc.authority_file}, issuer},
      {{"tls-cert", tls.certificate_file}, {"tls-key", tls.key_file}},
      {{"tls-key", tls.key_file}, {"tls-cert", tls.certificate_file}},
      {{"tls-ca-key", tls.authority_key_file}, {"tls-ca", tls.authority_file}},
      {{"tls-ca", tls.authority_file},
       {"tls-cert or --tls-ca-key", tls.certificate_file + tls.authority_key_file}},
      {{"tls-client-ca", tls.client_authority_file}, {"tls", tls.is_on}},
      {{"tls-names", !tls.names.empty()},
       {"tls, and no --tls-cert", tls.is_on && tls.certificate_file.empty()}},
  };
  for (const auto& [option, needed] : needs) {
    if (option.is_given && !needed.is_given) {
      return fail(Code::invalid_setting, "--{} needs --{}", option.name, needed.name);
    }
  }
  return {};
}

Status check_password(std::string_view password) {
  if (password.size() >= shortest_password && password.size() <= longest_password &&
      password.find_first_of("\r\n") == password.npos) {
    return {};
  }
  return fail(Code::invalid_setting, "The admin password must be one line of {} to {} bytes",
              shortest_password, longest_password);
}

}  // namespace

AccessOptions::AccessOptions(Options& options, server::Settings& settings) : settings_(settings) {
  options.add_switch("auth", settings.auth,
                     "Make callers sign in; the first start creates `admin`");
  options.add_text("admin-password", "TEXT", access_.admin_password,
                   "For a new `admin`; best given as TENET_ADMIN_PASSWORD. Otherwise one is made");
  options.add_text("admin-password-file", "FILE", password_file_, "The same, from a file");
  options.add_switch("reset-admin", access_.reset_admin,
                     "Give `admin` a new password at this start");
  add_seconds(options, "session-timeout", access_.session_timeout,
              "How long a browser stays signed in");
  declare_tls(options, access_.tls);
  options.add_list("tls-proxies", "ADDRESS", proxies_,
                   "Addresses or ranges of proxies that end TLS and set X-Forwarded-For");
  declare_oidc(options, access_.oidc);
}

Status AccessOptions::apply(std::string_view advertised_url) {
  if (!password_file_.empty()) {
    TENET_ASSIGN(const std::string text, read_text(password_file_));
    access_.admin_password = trim(text);
  }
  if (!password_file_.empty() || !access_.admin_password.empty()) {
    TENET_TRY(check_password(access_.admin_password));
  }
  server::TlsOptions& tls = access_.tls;
  tls.is_on |= !tls.certificate_file.empty() || !tls.authority_key_file.empty();
  TENET_TRY(check_needs(settings_.auth, access_));
  for (const std::string& proxy : proxies_) {
    TENET_ASSIGN(access_.tls_proxies.emplace_back(), server::Network::parse(proxy));
  }
  if (const std::string_view place = http::authority_of(advertised_url); !place.empty()) {
    tls.names.emplace_back(http::split_authority(place).host);
  }
  access_.give_up = [this](const Error& error) {
    outcome_ = Failure(error);
    kill(getpid(), SIGTERM);
  };
  if (tls.is_on) settings_.http.tls = std::make_shared<http::TlsSource>();
  settings_.http.beyond_loopback |= settings_.auth;
  settings_.access = std::make_shared<const server::AccessSettings>(std::move(access_));
  return {};
}

}  // namespace tenet::cli
