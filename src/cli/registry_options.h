// How every command reaches a registry. A flag beats a variable, which beats a saved login.
#pragma once

#include <memory>

#include "api/codec.h"
#include "cli/properties.h"
#include "cli/saved_login.h"
#include "client/request.h"

namespace tenet::client {
class Transport;
}

namespace tenet::cli {

inline constexpr const char* url_property = "schema.registry.url";

// Calls to one registry. Safe on any thread; copies share their connections. A refusal keeps the
// registry's code and message.
class Registry {
 public:
  // Sends nothing. `properties` are taken as they are.
  static Result<Registry> open(Properties properties);

  // Addresses with no credentials, separated by commas: fit for messages.
  [[nodiscard]] const std::string& url() const { return url_; }
  // For Client::create. They may hold secrets.
  [[nodiscard]] const Properties& properties() const { return properties_; }

  // The reply's body: as it came, parsed, or read into what api/codec.h can read.
  [[nodiscard]] Result<std::string> send(const client::Request& request) const;
  [[nodiscard]] Result<json::Value> json(const client::Request& request) const;
  template <class T>
  [[nodiscard]] Result<T> ask(const client::Request& request) const {
    TENET_ASSIGN(const json::Value reply, json(request));
    return read<T>(reply);
  }
  template <class T>
  [[nodiscard]] Result<T> read(const json::Value& reply) const {
    return api::read_as<T>(reply).map_error([&](const Error& error) { return bad_reply(error); });
  }

 private:
  [[nodiscard]] Error bad_reply(const Error& cause) const;

  Properties properties_;
  std::string url_;
  std::shared_ptr<client::Transport> transport_;
};

// A request under /tenet/v1: own_request("GET", "/subjects").segment(subject)
client::Request own_request(const char* method, std::string_view path);

class RegistryOptions {
 public:
  // Declares --url, --ca-cert, --client-cert, --client-key, --token, --skip-ssl-validation and
  // --registry-property. Declare it last, so that the help lists the command's own options first.
  explicit RegistryOptions(Options& options) : RegistryOptions(options, "") {}
  // A second registry: for the role "from", --from (required), --from-ca-cert and so on. No
  // variable applies to it.
  RegistryOptions(Options& options, std::string role);
  RegistryOptions(const RegistryOptions&) = delete;
  RegistryOptions& operator=(const RegistryOptions&) = delete;

  // What the flags gave, under Confluent's names. A command may add defaults of its own.
  Properties& properties() { return properties_; }

  [[nodiscard]] Result<Registry> connect() const;

 private:
  std::string role_;
  Properties properties_;
};

// `--url` alone, for a command that takes the rest as properties. Declare it after other sources of
// `properties`, which it beats.
void add_url(Options& options, Properties& properties);

// Adds what `properties` leave open: from TENET_URL, TENET_TOKEN, TENET_CA_CERT and the like, and
// then from the login saved for that very address.
Status complete_registry_properties(Properties& properties);

// Only the first of those two steps.
void add_registry_variables(Properties& properties);

// The login saved for the registry of `properties` or TENET_URL, or else the one in use. If there
// is none, only `url` is set.
Result<SavedLogin> saved_login_for(Properties properties);

}  // namespace tenet::cli
