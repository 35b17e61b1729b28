#include "client/settings.h"

#include <algorithm>
#include <fstream>
#include <memory>

#include <curl/curl.h>

#include "base/text.h"
#include "client/property_reader.h"

namespace tenet::client {
namespace {

constexpr std::string_view url_setting = "schema.registry.url";

std::optional<std::string> part_of(CURLU* url, CURLUPart part, unsigned flags = 0) {
  char* text = nullptr;
  if (curl_url_get(url, part, &text, flags) != CURLUE_OK) return std::nullopt;
  const std::unique_ptr<char, decltype(&curl_free)> owner(text, curl_free);
  return text;
}

std::optional<Endpoint> parse_endpoint(const std::string& text) {
  const std::unique_ptr<CURLU, decltype(&curl_url_cleanup)> owner(curl_url(), curl_url_cleanup);
  CURLU* url = owner.get();
  if (curl_url_set(url, CURLUPART_URL, text.c_str(), 0) != CURLUE_OK) return std::nullopt;
  const auto scheme = part_of(url, CURLUPART_SCHEME);
  if (scheme != "http" && scheme != "https") return std::nullopt;
  // An `@` further on is the end of a password with an unescaped `/`, `?` or `#`.
  if (part_of(url, CURLUPART_QUERY) || part_of(url, CURLUPART_FRAGMENT) ||
      part_of(url, CURLUPART_PATH).value_or("").find('@') != std::string::npos) {
    return std::nullopt;
  }
  Endpoint endpoint;
  if (auto user = part_of(url, CURLUPART_USER, CURLU_URLDECODE)) {
    endpoint.login = {*user, part_of(url, CURLUPART_PASSWORD, CURLU_URLDECODE).value_or("")};
  }
  curl_url_set(url, CURLUPART_USER, nullptr, 0);
  curl_url_set(url, CURLUPART_PASSWORD, nullptr, 0);
  endpoint.url = part_of(url, CURLUPART_URL).value_or("");
  while (endpoint.url.ends_with('/')) endpoint.url.pop_back();
  return endpoint;
}

std::vector<Endpoint> read_endpoints(PropertyReader& reader) {
  std::vector<Endpoint> endpoints;
  for (const std::string_view item : split(reader.find(url_setting).value_or(""), ',')) {
    if (trim(item).empty()) continue;
    std::optional<Endpoint> endpoint = parse_endpoint(std::string(trim(item)));
    if (!endpoint) {
      // Not quoted: there is no telling which part of a malformed address is a password.
      reader.refuse(url_setting,
                    fmt::format("must list addresses that start with http:// or https://, with any "
                                "credentials percent-encoded; address {} is not one",
                                endpoints.size() + 1));
      break;
    }
    endpoints.push_back(std::move(*endpoint));
  }
  if (endpoints.empty()) reader.refuse(url_setting, "is required");
  return endpoints;
}

Login kafka_login(PropertyReader& reader) {
  if (reader.find("sasl.username")) {
    return {reader.text("sasl.username"), reader.text("sasl.password")};
  }
  const std::string entry = reader.text("sasl.jaas.config");
  const auto user = jaas_option(entry, "username");
  if (!user) {
    reader.refuse("basic.auth.credentials.source",
                  "is SASL_INHERIT, which needs sasl.username or sasl.jaas.config");
  }
  return {user.value_or(""), jaas_option(entry, "password").value_or("")};
}

// Empty if each address brings its own.
std::optional<Login> read_login(PropertyReader& reader) {
  enum class Source { url, user_info, sasl_inherit };
  const std::string info = reader.text("basic.auth.user.info");
  const Source source =
      reader.choice("basic.auth.credentials.source", info.empty() ? Source::url : Source::user_info,
                    {"URL", "USER_INFO", "SASL_INHERIT"});
  if (source == Source::url) return std::nullopt;
  if (source == Source::sasl_inherit) return kafka_login(reader);
  const size_t colon = info.find(':');
  if (colon == std::string::npos) reader.refuse("basic.auth.user.info", "must be USER:PASSWORD");
  return Login{info.substr(0, colon), info.substr(colon + 1)};
}

std::vector<std::string> read_bearer_headers(PropertyReader& reader) {
  if (reader.choice("bearer.auth.credentials.source", -1, {"STATIC_TOKEN"}) == 0 &&
      reader.text("bearer.auth.token").empty()) {
    reader.refuse("bearer.auth.token", "is required for STATIC_TOKEN");
  }
  std::vector<std::string> headers;
  for (const auto& [name, lead] :
       {std::pair("bearer.auth.token", "Authorization: Bearer "),
        std::pair("bearer.auth.logical.cluster", "target-sr-cluster: "),
        std::pair("bearer.auth.identity.pool.id", "Confluent-Identity-Pool-Id: ")}) {
    const std::string_view value = trim(reader.find(name).value_or(""));
    if (std::ranges::any_of(value, [](unsigned char c) { return c < ' '; })) {
      reader.refuse(name, "must be one line of text");
    }
    if (!value.empty()) headers.push_back(lead + std::string(value));
  }
  return headers;
}

// librdkafka's name for the file comes first; Java's store serves if it is PEM.
std::string read_pem_path(PropertyReader& reader, std::string name, const std::string& store) {
  if (!reader.find(name) && reader.find("schema.registry." + store + ".location")) {
    reader.choice("schema.registry." + store + ".type", 0, {"PEM"});
    name = "schema.registry." + store + ".location";
  }
  std::string path = reader.text(name);
  if (!path.empty() && !std::ifstream(path)) {
    reader.refuse(name, fmt::format("names the file '{}', which cannot be read", excerpt(path)));
  }
  return path;
}

Tls read_tls(PropertyReader& reader) {
  // The checks are turned off only under the registry's own prefix, so that a setting meant for
  // Kafka cannot weaken these connections.
  constexpr std::string_view host_check = "schema.registry.ssl.endpoint.identification.algorithm";
  return {.authority = read_pem_path(reader, "ssl.ca.location", "ssl.truststore"),
          .certificate = read_pem_path(reader, "ssl.certificate.location", "ssl.keystore"),
          .key = read_pem_path(reader, "ssl.key.location", "ssl.keystore"),
          .key_password = reader.text("ssl.key.password"),
          .verify_certificate =
              reader.flag("schema.registry.enable.ssl.certificate.verification", true),
          .verify_host =
              reader.find(host_check) != "" && reader.choice(host_check, true, {"none", "https"})};
}

}  // namespace

std::optional<std::string> jaas_option(std::string_view entry, std::string_view name) {
  for (size_t equals = 0; (equals = entry.find('=')) != std::string_view::npos;) {
    const bool wanted = trim(entry.substr(0, equals)).ends_with(name);
    entry = trim(entry.substr(equals + 1));
    const bool quoted = entry.starts_with('"') || entry.starts_with('\'');
    const std::string_view stops = quoted ? entry.substr(0, 1) : " \t\r\n;";
    std::string value;
    size_t at = quoted ? 1 : 0;
    for (; at < entry.size() && stops.find(entry[at]) == std::string_view::npos; ++at) {
      if (entry[at] == '\\' && at + 1 < entry.size()) ++at;
      value += entry[at];
    }
    if (wanted) return value;
    entry.remove_prefix(at);
  }
  return std::nullopt;
}

Result<Settings> Settings::from(const Properties& properties) {
  using std::chrono::milliseconds;
  PropertyReader reader(properties, "schema.registry.");
  Settings settings{
      .endpoints = read_endpoints(reader),
      .random_start = reader.flag("schema.registry.url.randomize", false),
      .retries = reader.integer("max.retries", 3),
      .retry_wait = milliseconds(reader.integer("retries.wait.ms", 1000)),
      .longest_retry_wait = milliseconds(reader.integer("retries.max.wait.ms", 20'000)),
      .connect_timeout = milliseconds(reader.integer("http.connect.timeout.ms", 60'000, 1)),
      .read_timeout = milliseconds(reader.integer("http.read.timeout.ms", 60'000, 1)),
      .max_reply_bytes = static_cast<size_t>(reader.integer("http.max.reply.bytes", 256 << 20, 1)),
      .proxy = reader.text("proxy.host"),
      .headers = read_bearer_headers(reader)};
  if (const int32_t port = reader.integer("proxy.port", -1, -1); port > 0) {
    if (!settings.proxy.empty()) settings.proxy += fmt::format(":{}", port);
  }
  const std::optional<Login> login = read_login(reader);
  for (Endpoint& endpoint : settings.endpoints) {
    if (login) endpoint.login = login;
    if (endpoint.login && !reader.text("bearer.auth.token").empty()) {
      reader.refuse("bearer.auth.token", "cannot be combined with Basic credentials");
    }
    if (endpoint.url.starts_with("https:")) settings.tls = read_tls(reader);
  }
  TENET_TRY(reader.status());
  return settings;
}

}  // namespace tenet::client
