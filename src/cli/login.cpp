// tenet login and tenet logout
#include <algorithm>
#include <filesystem>

#include <unistd.h>

#include "cli/confirmation.h"
#include "cli/input.h"
#include "cli/kafka_options.h"
#include "cli/output.h"
#include "cli/registry_options.h"
#include "cli/schema_commands.h"
#include "cli/table.h"
#include "client/settings.h"
#include "http/url.h"

namespace tenet::cli {
namespace {

constexpr const char* user_property = "schema.registry.basic.auth.user.info";
constexpr const char* brokers_property = "bootstrap.servers";

struct LoginRequest {
  std::string url;
  std::string user;
  bool reads_password = false;
  Properties kafka;
};

Result<std::string> password_for(const LoginRequest& request) {
  if (request.reads_password) {
    TENET_ASSIGN(const std::string text, read_text("-", 64 << 10));
    return text.substr(0, text.find_first_of("\r\n"));
  }
  if (const char* variable = std::getenv("TENET_PASSWORD")) return variable;
  if (isatty(STDIN_FILENO) != 0) return ask_secret(fmt::format("Password of {}: ", request.user));
  return fail(Code::invalid_setting,
              "There is no terminal to ask for the password on. Use --password-stdin or "
              "TENET_PASSWORD");
}

// Later commands may run in another folder.
void make_paths_absolute(Properties& properties) {
  for (auto& [name, value] : properties) {
    std::error_code error;
    if (name.ends_with(".location") && std::filesystem::exists(value, error)) {
      value = std::filesystem::absolute(value, error);
    }
  }
}

Result<Properties> registry_properties(const LoginRequest& request, Properties properties) {
  if (!request.url.empty()) properties[url_property] = request.url;
  if (!request.user.empty()) {
    TENET_ASSIGN(const std::string password, password_for(request));
    properties[user_property] = request.user + ':' + password;
  } else if (request.reads_password) {
    return fail(Code::invalid_setting, "--password-stdin needs --user");
  }
  TENET_TRY(complete_registry_properties(properties));
  make_paths_absolute(properties);
  return properties;
}

// Saved apart from the address, so that the address can be shown and compared.
Result<SavedLogin> split_login(const Registry& registry, Properties properties) {
  TENET_ASSIGN(const client::Settings settings, client::Settings::from(properties));
  properties.erase(url_property);
  for (const auto& [url, login] : settings.endpoints) {
    if (login) properties.try_emplace(user_property, login->user + ':' + login->password);
    const bool has_secret = login || !settings.headers.empty();
    if (has_secret && url.starts_with("http:") &&
        !http::is_loopback_host(http::split_authority(http::authority_of(url)).host)) {
      warn(fmt::format("{} is not HTTPS, so the credentials travel unencrypted", url));
    }
  }
  return SavedLogin{registry.url(), std::move(properties)};
}

// Empty for a registry that is not Tenet, which must still accept the credentials.
Result<json::Value> describe(const Registry& registry, std::string_view path) {
  Result<json::Value> reply = registry.json(own_request("GET", path));
  if (reply || http_status(reply.error().code) != 404) return reply;
  TENET_TRY(registry.ask<std::vector<std::string>>(
      client::Request("GET", "/subjects").query("limit", "1")));
  return json::Value();
}

// The registry's credentials are never among these: the registry does not choose where they go.
Result<Properties> kafka_settings(const LoginRequest& request, Properties saved,
                                  const json::Value& info) {
  TENET_ASSIGN(Properties settings, from_java_names(request.kafka));
  make_paths_absolute(settings);
  if (settings.empty() && !saved.empty()) return saved;
  const json::Value* kafka = info.find("kafka");
  std::string brokers;
  std::string protocol = "plaintext";
  if (kafka != nullptr) {
    TENET_TRY(api::read_member(*kafka, "bootstrap", brokers));
    TENET_TRY(api::read_member(*kafka, "securityProtocol", protocol));
  }
  if (settings.empty() && !equals_ignoring_case(protocol, "plaintext")) {
    warn(fmt::format("Kafka takes {}. To save its settings too, add --command-config FILE",
                     protocol));
  }
  if (!brokers.empty()) settings.try_emplace(brokers_property, brokers);
  if (settings.empty() || settings.contains(brokers_property)) return settings;
  return fail(Code::invalid_setting, "Kafka's settings need its address: add --bootstrap-server");
}

Status print_login(const SavedLogin& login, const json::Value& session, const OutputStyle& style) {
  std::map<std::string, std::string> facts{{"url", login.url}, {"file", logins_path()}};
  TENET_TRY(api::read_member(session, "name", facts["user"]));
  const auto brokers = login.kafka.find(brokers_property);
  facts["kafka"] = brokers == login.kafka.end() ? "" : brokers->second;
  if (style.is_json()) return print_json(api::to_json(facts));
  return print_text(labelled_lines({{"Registry", facts["url"]},
                                    {"Signed in as", facts["user"]},
                                    {"Kafka", facts["kafka"]},
                                    {"Saved in", facts["file"]}}));
}

Status log_in(const LoginRequest& request, const Properties& flags, const OutputStyle& style) {
  TENET_ASSIGN(const Properties properties, registry_properties(request, flags));
  TENET_ASSIGN(const Registry registry, Registry::open(properties));
  TENET_ASSIGN(SavedLogin login, split_login(registry, properties));
  TENET_ASSIGN(const json::Value info, describe(registry, "/info"));
  TENET_ASSIGN(const json::Value session, describe(registry, "/session"));
  TENET_ASSIGN(SavedLogin before, saved_login_for(properties));
  TENET_ASSIGN(login.kafka, kafka_settings(request, std::move(before.kafka), info));
  TENET_ASSIGN(std::vector<SavedLogin> logins, read_logins());
  std::erase_if(logins,
                [&](const SavedLogin& it) { return it.url.empty() || it.url == login.url; });
  logins.insert(logins.begin(), login);
  TENET_TRY(write_logins(logins));
  const Result<SavedLogin> in_use = saved_login_for({});
  if (in_use && in_use->url != login.url) warn("TENET_URL names another registry, and beats this");
  return print_login(login, session, style);
}

Status log_out(const std::string& url, Table& table) {
  TENET_ASSIGN(const SavedLogin login,
               saved_login_for(url.empty() ? Properties() : Properties{{url_property, url}}));
  TENET_ASSIGN(std::vector<SavedLogin> logins, read_logins());
  const auto found = std::ranges::find(logins, login.url, &SavedLogin::url);
  if (login.url.empty()) return fail(Code::invalid_setting, "That is not a registry's address");
  if (found == logins.end()) return fail(Code::not_found, "No login is saved for {}", login.url);
  // Commands must not slip over to some other registry that was signed in to earlier.
  if (found == logins.begin()) {
    *found = {};
  } else {
    logins.erase(found);
  }
  if (logins.size() == 1 && logins.front().url.empty()) logins.clear();
  TENET_TRY(write_logins(logins));
  table.add({login.url});
  return table.print();
}

Status log_out_everywhere(Table& table) {
  for (const SavedLogin& login : read_logins().value_or(std::vector<SavedLogin>())) {
    if (!login.url.empty()) table.add({login.url});
  }
  TENET_TRY(write_logins({}));
  return table.print();
}

}  // namespace

Exit login(Arguments arguments) {
  LoginRequest request;
  Options options("login",
                  "Check a registry's address and credentials, and save them for later commands");
  options.add_text("address", "URL", request.url, "The registry").positional();
  options.add_text("user", "NAME", request.user, "Asks for the password, or reads TENET_PASSWORD")
      .also("u");
  options.add_switch("password-stdin", request.reads_password,
                     "Read the password from standard input");
  add_properties_file(options, "command-config", request.kafka,
                      "Kafka client settings to save, as a properties file");
  add_property_flag(options, "command-property", request.kafka, "A Kafka client setting to save");
  add_property_alias(options, "bootstrap-server", "HOST:PORT,...", request.kafka, brokers_property,
                     "Kafka's address [the one that the registry names]");
  const OutputStyle style(options);
  RegistryOptions registry_options(options);
  options.add_example("tenet login http://127.0.0.1:8081");
  options.add_example("tenet login https://registry.example:8081 --user admin --ca-cert ca.pem");
  if (const std::optional<Exit> exit = options.parse(arguments)) return *exit;
  return conclude(log_in(request, registry_options.properties(), style));
}

Exit logout(Arguments arguments) {
  std::string url;
  bool all = false;
  Options options("logout", "Forget a saved address and its credentials");
  options.add_text("address", "URL", url, "The registry [the one in use]").positional();
  options.add_switch("all", all, "Forget every one");
  Table table(options, {"forgotten"});
  options.add_example("tenet logout https://registry.example:8081");
  if (const std::optional<Exit> exit = options.parse(arguments)) return *exit;
  return conclude(all ? log_out_everywhere(table) : log_out(url, table));
}

}  // namespace tenet::cli
