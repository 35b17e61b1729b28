// Keeps the server's certificate in step with its files and its CA, and renews one that it issued.
#pragma once

#include <filesystem>

#include "auth/authority.h"
#include "auth/trust.h"
#include "http/tls.h"
#include "registry/state.h"
#include "server/signin/settings.h"

namespace tenet::server {

// The name of the secret that holds a generated CA.
constexpr std::string_view authority_name = "authority";

std::string authority_to_json(const auth::Authority& authority);

// The names and addresses that this machine goes by. Its interfaces count if `listen_host` is all.
std::vector<std::string> own_names(const std::string& listen_host);

class CertificateKeeper {
 public:
  struct InUse {
    auth::Trust trust;       // Empty if the CA is not known here.
    auth::Authority issuer;  // Its key is empty if certificates cannot be issued here.
    std::string truststore;  // Made once, since anyone may ask for it.
    int64_t expires_seconds = 0;
  };

  CertificateKeeper(TlsOptions options, bool asks_clients, std::filesystem::path data_folder,
                    http::TlsSource& source);

  // For one thread at a time. After a failure, what was in use still is. It does nothing while a
  // generated CA has yet to appear in `state`.
  Status refresh(const registry::State& state);

  // Safe on any thread. Null until there is a certificate.
  [[nodiscard]] std::shared_ptr<const InUse> in_use() const;

 private:
  struct Inputs {
    std::string chain;
    std::string key;
    std::string authority;
    std::string authority_key;
    std::string client_authorities;

    bool operator==(const Inputs&) const = default;
  };

  [[nodiscard]] Result<Inputs> gather(const registry::State& state) const;
  [[nodiscard]] Result<InUse> read_authority(const Inputs& inputs) const;
  Status apply(const Inputs& inputs);

  const TlsOptions options_;
  const bool asks_clients_;
  const std::filesystem::path data_folder_;
  http::TlsSource& source_;
  std::optional<Inputs> applied_;
  std::chrono::system_clock::time_point renewal_;

  mutable std::mutex mutex_;
  std::shared_ptr<const InUse> in_use_;
};

}  // namespace tenet::server
