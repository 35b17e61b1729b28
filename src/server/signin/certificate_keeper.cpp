#include "server/signin/certificate_keeper.h"

#include <climits>

#include <ifaddrs.h>
#include <netdb.h>
#include <spdlog/spdlog.h>
#include <sys/stat.h>
#include <unistd.h>

#include "api/codec.h"
#include "base/private_file.h"
#include "json/parse.h"
#include "server/signin/small_file.h"

namespace tenet::server {
namespace {

using WallClock = std::chrono::system_clock;

// Says which file a failure is about.
auto in_file(const std::string& path) {
  return [&path](const Error& error) {
    return Error{error.code, path.empty() ? error.message : path + ": " + error.message};
  };
}

Result<std::string> read_if_named(const std::string& path) {
  return path.empty() ? std::string() : read_small_file(path);
}

void add_interfaces(std::vector<std::string>& names) {
  ifaddrs* first = nullptr;
  if (getifaddrs(&first) != 0) return;
  for (const ifaddrs* each = first; each != nullptr; each = each->ifa_next) {
    std::array<char, NI_MAXHOST> text{};
    const bool is_ip =
        each->ifa_addr != nullptr && getnameinfo(each->ifa_addr, sizeof(sockaddr_in6), text.data(),
                                                 text.size(), nullptr, 0, NI_NUMERICHOST) == 0;
    // An address with a zone means nothing off its own link.
    const std::string address = text.data();
    if (is_ip && address.find('%') == std::string::npos) names.push_back(address);
  }
  freeifaddrs(first);
}

}  // namespace

std::string authority_to_json(const auth::Authority& authority) {
  return api::to_json(api::StringMap<std::string>{{"certificates", authority.certificates},
                                                  {"key", authority.key}});
}

std::vector<std::string> own_names(const std::string& listen_host) {
  std::vector<std::string> names = {"localhost", "127.0.0.1", "::1"};
  std::array<char, HOST_NAME_MAX + 1> host{};
  if (gethostname(host.data(), host.size()) == 0 && host[0] != 0) names.emplace_back(host.data());
  if (listen_host == "0.0.0.0" || listen_host == "::") {
    add_interfaces(names);
  } else {
    names.push_back(listen_host);
  }
  return names;
}

CertificateKeeper::CertificateKeeper(TlsOptions options, bool asks_clients,
                                     std::filesystem::path data_folder, http::TlsSource& source)
    : options_(std::move(options)),
      asks_clients_(asks_clients),
      data_folder_(std::move(data_folder)),
      source_(source) {}

Status CertificateKeeper::refresh(const registry::State& state) {
  TENET_ASSIGN(Inputs inputs, gather(state));
  if (options_.generates_authority() && inputs.authority.empty()) return {};
  if (inputs == applied_ && WallClock::now() < renewal_) return {};
  TENET_TRY(apply(inputs));
  applied_ = std::move(inputs);
  renewal_ = options_.certificate_file.empty()
                 ? WallClock::now() + auth::server_certificate_life / 3
                 : WallClock::time_point::max();
  return {};
}

std::shared_ptr<const CertificateKeeper::InUse> CertificateKeeper::in_use() const {
  const std::lock_guard lock(mutex_);
  return in_use_;
}

// Contents, not times of change: those miss a swapped link, which is how Kubernetes renews a file.
Result<CertificateKeeper::Inputs> CertificateKeeper::gather(const registry::State& state) const {
  Inputs inputs;
  TENET_ASSIGN(inputs.chain, read_if_named(options_.certificate_file));
  TENET_ASSIGN(inputs.key, read_if_named(options_.key_file));
  TENET_ASSIGN(inputs.authority, read_if_named(options_.authority_file));
  TENET_ASSIGN(inputs.authority_key, read_if_named(options_.authority_key_file));
  TENET_ASSIGN(inputs.client_authorities, read_if_named(options_.client_authority_file));
  const std::string* stored = state.extra(registry::secret_kind, authority_name);
  if (options_.generates_authority() && stored != nullptr) {
    TENET_ASSIGN(const json::Value generated, json::parse(*stored));
    TENET_TRY(api::read_member(generated, "certificates", inputs.authority));
    TENET_TRY(api::read_member(generated, "key", inputs.authority_key));
  }
  return inputs;
}

Result<CertificateKeeper::InUse> CertificateKeeper::read_authority(const Inputs& inputs) const {
  InUse next;
  const bool is_named = options_.generates_authority() || !options_.authority_file.empty();
  TENET_ASSIGN(
      next.trust,
      is_named ? auth::Trust::read(inputs.authority).map_error(in_file(options_.authority_file))
               : auth::Trust::root_of(inputs.chain).map_error(in_file(options_.certificate_file)));
  if (options_.generates_authority() || !options_.authority_key_file.empty()) {
    next.issuer.certificates = next.trust.pem;
    TENET_ASSIGN(next.issuer.key, auth::unlock_key(inputs.authority_key, options_.key_password)
                                      .map_error(in_file(options_.authority_key_file)));
  }
  return next;
}

Status CertificateKeeper::apply(const Inputs& inputs) {
  TENET_ASSIGN(InUse next, read_authority(inputs));
  http::TlsSettings settings;
  if (options_.certificate_file.empty()) {
    TENET_ASSIGN(auth::Issued issued, auth::issue_server_certificate(next.issuer, options_.names));
    settings = {.chain = std::move(issued.certificate), .key = std::move(issued.key)};
  } else {
    settings.chain = inputs.chain;
    TENET_ASSIGN(
        settings.key,
        auth::unlock_key(inputs.key, options_.key_password).map_error(in_file(options_.key_file)));
  }
  // Clients are handed this CA, and other nodes rely on it.
  if (!next.trust.pem.empty()) {
    TENET_TRY(next.trust.check(settings.chain).map_error(in_file(options_.certificate_file)));
    TENET_ASSIGN(next.truststore,
                 next.trust.truststore(std::string(auth::usual_truststore_password)));
  }
  if (asks_clients_) settings.own_authority = next.issuer.certificates;
  if (!options_.client_authority_file.empty()) {
    TENET_ASSIGN(auth::Trust clients, auth::Trust::read(inputs.client_authorities)
                                          .map_error(in_file(options_.client_authority_file)));
    settings.client_authorities = std::move(clients.pem);
  }
  if (options_.generates_authority() && !applied_) {
    const std::filesystem::path file = data_folder_ / "ca.pem";
    TENET_TRY(write_private_file(file, next.trust.pem));
    chmod(file.c_str(), 0644);
    spdlog::info("Clients should trust {}, whose SHA-256 fingerprint is {}", file.string(),
                 next.trust.fingerprint);
  }
  TENET_TRY(source_.replace(settings).map_error(in_file(options_.certificate_file)));
  next.expires_seconds = auth::expiry_of(settings.chain);
  if (applied_) spdlog::info("A new TLS certificate is in use");
  const std::lock_guard lock(mutex_);
  in_use_ = std::make_shared<const InUse>(std::move(next));
  return {};
}

}  // namespace tenet::server
