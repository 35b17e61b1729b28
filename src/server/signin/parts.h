// What a SignIn is made of, for the files of this folder.
#pragma once

#include <thread>

#include "server/sign_in.h"
#include "server/signin/certificate_keeper.h"
#include "server/signin/failure_log.h"
#include "server/signin/provisioner.h"
#include "server/signin/recogniser.h"

namespace tenet::server {

constexpr std::string_view session_path = "/tenet/v1/session";

const AccessSettings& access_settings(const Node& node);

// Fails if the registry has users but this node asks nobody to sign in.
Status check_open_node(const Node& node, const registry::State& state);

struct SignIn::Parts {
  explicit Parts(Node& owner);

  [[nodiscard]] Channel channel(const Call& call) const {
    return channel_of(call.request(), settings.tls_proxies);
  }
  // Once more, for a call that `SignIn::identify` has let in.
  Result<Identity> identity(const Call& call, const registry::State& state);
  // An empty value removes the cookie.
  void set_cookie(Call& call, std::string_view value, int64_t seconds) const;
  // Code::not_configured unless there is a certificate.
  [[nodiscard]] Result<std::shared_ptr<const CertificateKeeper::InUse>> tls() const;

  Node& node;
  const AccessSettings& settings;
  Provisioner provisioner;
  std::optional<CertificateKeeper> certificates;  // With TLS.
  std::optional<Recogniser> recogniser;           // With sign-in.
  FailureLog failures;
  std::jthread upkeep;
};

}  // namespace tenet::server
