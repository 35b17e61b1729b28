#include "cli/registry_options.h"

#include <algorithm>
#include <array>
#include <cstdlib>

#include "client/property_reader.h"
#include "client/transport.h"
#include "json/parse.h"

namespace tenet::cli {
namespace {

constexpr const char* prefix = "schema.registry.";

constexpr const char* default_url = "http://127.0.0.1:8081";

struct Flag {
  const char* name;
  const char* value_name;
  const char* variable;
  const char* property;
  const char* help;
};

constexpr std::array flags = {
    Flag{"ca-cert", "FILE", "TENET_CA_CERT", "schema.registry.ssl.ca.location",
         "The authority to trust, as PEM"},
    Flag{"client-cert", "FILE", "TENET_CLIENT_CERT", "schema.registry.ssl.certificate.location",
         "A certificate to sign in with, as PEM"},
    Flag{"client-key", "FILE", "TENET_CLIENT_KEY", "schema.registry.ssl.key.location",
         "That certificate's key"},
    Flag{"token", "TOKEN", "TENET_TOKEN", "schema.registry.bearer.auth.token",
         "A bearer token to sign in with"},
};

// Settings that only make sense together: one source gives all of a group, or none.
enum class Group { identity, trust, other };

Group group_of(std::string_view name) {
  if (name.starts_with(prefix)) name.remove_prefix(std::string_view(prefix).size());
  for (const char* start : {"basic.auth.", "bearer.auth.", "ssl.certificate.", "ssl.key"}) {
    if (name.starts_with(start)) return Group::identity;
  }
  return name.starts_with("ssl.") || name.starts_with("enable.ssl.") ? Group::trust : Group::other;
}

// Takes from `weaker` what `properties` do not speak of.
void fill_in(Properties& properties, const Properties& weaker) {
  std::array<bool, 3> is_given{};
  const auto given = [&](Group group) -> bool& { return is_given[static_cast<size_t>(group)]; };
  for (const auto& [name, value] : properties) {
    given(group_of(name)) = true;
    if (name == url_property && value.find('@') != std::string::npos) given(Group::identity) = true;
  }
  given(Group::other) = false;
  const client::PropertyReader reader(properties, prefix);
  for (const auto& [name, value] : weaker) {
    const std::string_view bare = std::string_view(name).substr(
        name.starts_with(prefix) ? std::string_view(prefix).size() : 0);
    if (!given(group_of(name)) && !reader.find(bare)) properties.emplace(name, value);
  }
}

std::string addresses_of(const client::Settings& settings) {
  std::string listed;
  for (const client::Endpoint& endpoint : settings.endpoints) {
    listed.append(listed.empty() ? "" : ",").append(endpoint.url);
  }
  return listed;
}

bool covers(const SavedLogin& login, std::string_view url) {
  const std::vector<std::string_view> saved = split(login.url, ',');
  return std::ranges::all_of(split(url, ','), [&](std::string_view address) {
    return std::ranges::count(saved, address) > 0;
  });
}

Status add_saved_login(Properties& properties) {
  TENET_ASSIGN(const SavedLogin saved, saved_login_for(properties));
  properties.try_emplace(url_property, saved.url);
  fill_in(properties, saved.registry);
  return {};
}

void add_variable(Properties& properties, const char* property, const char* variable) {
  const char* value = std::getenv(variable);
  if (value != nullptr && *value != '\0') properties.try_emplace(property, value);
}

}  // namespace

Result<Registry> Registry::open(Properties properties) {
  // Someone is waiting, so a registry that is down is reported sooner than to an application.
  fill_in(properties, {{"retries.wait.ms", "200"}, {"http.connect.timeout.ms", "10000"}});
  TENET_ASSIGN(client::Settings settings, client::Settings::from(properties));
  Registry registry;
  registry.properties_ = std::move(properties);
  registry.url_ = addresses_of(settings);
  registry.transport_ = std::make_shared<client::Transport>(std::move(settings));
  return registry;
}

Result<std::string> Registry::send(const client::Request& request) const {
  Result<std::string> reply = transport_->send(request);
  if (reply) return reply;
  auto& [code, message] = reply.error();
  if (http_status(code) == 401) {
    message += fmt::format("\nSign in with `tenet login {} --user NAME`", url_);
  } else if (code == Code::connection_failed && message.starts_with(client::untrusted_peer)) {
    message +=
        "\nName its CA with --ca-cert. To fetch that, run `tenet certs --fingerprint` with the one "
        "in the server's log";
  }
  return reply;
}

Result<json::Value> Registry::json(const client::Request& request) const {
  TENET_ASSIGN(const std::string body, send(request));
  // A reply may hold a value that is itself as deep as a request can be.
  return json::parse(body, {.max_depth = 2 * Limits().json_depth})
      .map_error([&](const Error& error) { return bad_reply(error); });
}

Error Registry::bad_reply(const Error& cause) const {
  return {Code::bad_reply,
          fmt::format("The reply from {} is not a registry's: {}", url_, cause.message)};
}

client::Request own_request(const char* method, std::string_view path) {
  return {method, fmt::format("/tenet/v1{}", path)};
}

RegistryOptions::RegistryOptions(Options& options, std::string role) : role_(std::move(role)) {
  const std::string lead = role_.empty() ? "" : role_ + "-";
  if (role_.empty()) {
    add_url(options, properties_);
  } else {
    add_property_alias(options, role_, "URL", properties_, url_property, "The other registry")
        .required();
  }
  for (const Flag& flag : flags) {
    add_property_alias(options, lead + flag.name, flag.value_name, properties_, flag.property,
                       role_.empty() ? fmt::format("{}; also {}", flag.help, flag.variable)
                                     : fmt::format("{}, for --{}", flag.help, role_));
  }
  options.add({lead + "skip-ssl-validation", "", "Accept any certificate, even an impostor's", "",
               [this](std::string_view text) -> Status {
                 TENET_ASSIGN(const bool skips, parse_switch(text));
                 properties_["schema.registry.enable.ssl.certificate.verification"] =
                     skips ? "false" : "true";
                 return {};
               }});
  add_property_flag(options, lead + "registry-property", properties_,
                    "Any other client setting, such as proxy.host");
}

Result<Registry> RegistryOptions::connect() const {
  Properties properties = properties_;
  if (role_.empty()) add_registry_variables(properties);
  TENET_TRY(add_saved_login(properties));
  return Registry::open(std::move(properties));
}

void add_url(Options& options, Properties& properties) {
  add_property_alias(options, "url", "URL", properties, url_property,
                     "The registry; also TENET_URL or `tenet login`")
      .shown_default = default_url;
}

void add_registry_variables(Properties& properties) {
  add_variable(properties, url_property, "TENET_URL");
  Properties variables;
  for (const Flag& flag : flags) add_variable(variables, flag.property, flag.variable);
  fill_in(properties, variables);
}

Status complete_registry_properties(Properties& properties) {
  add_registry_variables(properties);
  return add_saved_login(properties);
}

Result<SavedLogin> saved_login_for(Properties properties) {
  add_variable(properties, url_property, "TENET_URL");
  TENET_ASSIGN(const std::vector<SavedLogin> logins, read_logins());
  const auto given = properties.find(url_property);
  if (given == properties.end()) {
    // An entry with no address stands first after signing out of the one in use.
    return logins.empty() || logins.front().url.empty() ? SavedLogin{default_url} : logins.front();
  }
  // A malformed address has no login, and is reported by whoever comes to use it.
  const std::string url = client::Settings::from({*given}).map(addresses_of).value_or("");
  const auto found =
      std::ranges::find_if(logins, [&](const SavedLogin& login) { return covers(login, url); });
  return found == logins.end() ? SavedLogin{url} : *found;
}

}  // namespace tenet::cli
