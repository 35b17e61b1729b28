// The settings of TLS and sign-in. cli/serve_access.cpp names and explains each one.
#pragma once

#include <chrono>
#include <functional>
#include <string>
#include <vector>

#include "server/signin/channel.h"

namespace tenet::server {

struct TlsOptions {
  bool is_on = false;
  std::string certificate_file;
  std::string key_file;
  std::string key_password;
  std::string authority_file;
  std::string authority_key_file;
  std::string client_authority_file;
  std::vector<std::string> names;

  [[nodiscard]] bool generates_authority() const {
    return is_on && certificate_file.empty() && authority_key_file.empty();
  }
};

struct OidcOptions {
  std::string issuer;  // Empty if tokens are not accepted.
  std::string audience;
  std::string keys;  // A file or URL. If empty, the issuer is asked where they are.
  std::string authority_file;
  std::string name_claim = "sub";
  std::chrono::seconds refresh{300};
};

struct AccessSettings {
  std::string admin_password;
  bool reset_admin = false;
  std::chrono::seconds session_timeout = std::chrono::hours(12);
  std::vector<Network> tls_proxies;
  TlsOptions tls;
  OidcOptions oidc;
  // Told, once and on any thread, if the node must not go on running.
  std::function<void(const Error&)> give_up = [](const Error&) {};
};

}  // namespace tenet::server
