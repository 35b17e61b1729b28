#include <array>
#include <filesystem>

#include "base/private_file.h"
#include "cli/access_table.h"
#include "cli/confirmation.h"
#include "cli/output.h"
#include "cli/registry_options.h"
#include "cli/table.h"
#include "cli/time_text.h"

namespace tenet::cli {
namespace {

using api::UserReply;

client::Request user_request(const char* method, std::string_view name) {
  return own_request(method, "/users").segment(name);
}

Result<UserReply> ask(const RegistryOptions& where, const client::Request& request) {
  TENET_ASSIGN(const Registry registry, where.connect());
  return registry.ask<UserReply>(request);
}

Status print_user(const UserReply& user, const OutputStyle& style, const std::string& files = {}) {
  if (style.is_json()) return print_reply(api::to_json(user), user.kafka);
  std::string text = labelled_lines({{"User", user.name},
                                     {"Sign-in", std::string(api::name_of(user.auth_type))},
                                     {"Administrator", yes_or_no(user.administrator)},
                                     {"On Kafka", yes_or_no(user.on_broker)},
                                     {"Created", format_time(user.created_ms)},
                                     {"Rotated", format_time(user.rotated_ms.value_or(0))},
                                     {"Password", user.password},
                                     {"Saved in", files}});
  if (!user.certificate.empty()) text += '\n' + user.certificate + user.private_key;
  if (!user.password.empty() || !user.private_key.empty()) {
    text += "This is the only time that it is shown. If it is lost, rotate it.\n";
  }
  if (!user.rules.empty()) text += '\n' + rules_table(user.rules);
  return print_text(text + broker_lines(user.kafka));
}

// Asks for a new password or certificate, and shows or saves it.
class Issuing {
 public:
  explicit Issuing(Options& options) : style_(options), where_(declare(options)) {}

  Status issue(client::Request request) const {
    std::error_code error;
    if (!folder_.empty()) std::filesystem::create_directories(folder_, error);
    if (error) return fail(Code::io_failed, "Cannot make {}: {}", folder_, error.message());
    TENET_ASSIGN(UserReply user, ask(where_, request.at_most_once()));
    // What could not be saved is printed, since it cannot be asked for again.
    std::string files;
    Status saved = folder_.empty() ? Status() : save(user, files);
    TENET_TRY(print_user(user, style_, files));
    return saved;
  }

 private:
  Options& declare(Options& options) {
    options.add_text("save", "DIR", folder_,
                     "Write NAME.password, or NAME.crt, NAME.key and NAME.ca.pem, instead of "
                     "printing the secret");
    return options;
  }

  Status save(UserReply& user, std::string& files) const {
    const std::string stem = std::filesystem::path(user.name).filename();
    for (const auto& [ending, text] : {std::pair{".password", &user.password},
                                       {".crt", &user.certificate},
                                       {".key", &user.private_key},
                                       {".ca.pem", &user.ca_certificate}}) {
      if (text->empty()) continue;
      const std::string path = std::filesystem::path(folder_) / (stem + ending);
      TENET_TRY(write_private_file(path, *text));
      files += (files.empty() ? "" : ", ") + path;
    }
    static_cast<api::Credential&>(user) = {};
    return {};
  }

  std::string folder_;
  OutputStyle style_;
  RegistryOptions where_;
};

Exit create_user(Arguments arguments) {
  api::NewUser user;
  std::string auth_type(api::name_of(user.auth_type));
  bool is_dry_run = false;
  Options options("user create",
                  "Create a user of the registry and, if Kafka is attached, of Kafka too");
  options.add_text("user", "NAME", user.name, "The new user").positional();
  options.add_text("name", "NAME", user.name, "The same, as a flag");
  options.add_switch("consumer", user.consumer, "May read the topics and schemas, in the groups");
  options.add_switch("producer", user.producer,
                     "May write to the topics, with the transactional IDs, and read their schemas");
  options.add_switch("schema-topic-create", user.schema_topic_create,
                     "May create the topics and register their schemas");
  options.add_switch("admin", user.administrator, "May do anything in the registry");
  add_resource_flags(options, "topic", "all-topics", user.topics, user.topic_prefixes);
  add_resource_flags(options, "group", "all-groups", user.groups, user.group_prefixes);
  add_resource_flags(options, "transactional-id", "all-txnids", user.transactional_ids,
                     user.transactional_id_prefixes);
  options.add_choice("auth-type", {"scram-sha-512", "tls"}, auth_type,
                     "A password, or a client certificate");
  options.add_switch("registry-only", user.registry_only, "Leave Kafka as it is");
  options.add_switch("adopt", user.adopt,
                     "Take over Kafka's user of this name, and replace its password");
  options.add_switch("dry-run", is_dry_run, "Only show the rules");
  const Issuing issuing(options);
  options.add_example(
      "tenet user create meter-app --producer --schema-topic-create --topic meters");
  options.add_example("tenet user create billing --consumer --all-topics --group-prefix billing-");
  if (const std::optional<Exit> exit = options.parse(arguments)) return *exit;
  if (user.name.empty()) return conclude(fail(Code::invalid_setting, "NAME is required"));

  user.auth_type = api::from_name<api::AuthType>(auth_type).value_or(user.auth_type);
  if (user.consumer && user.groups.empty() && user.group_prefixes.empty()) {
    warn("With no --group, --group-prefix or --all-groups, this consumer can join no group");
  }
  return conclude(issuing.issue(
      own_request("POST", "/users").flag("dryRun", is_dry_run).with_body(api::to_json(user))));
}

Exit rotate(Arguments arguments) {
  std::string name;
  Options options("user rotate", "Replace a user's password or certificate");
  options.add_text("name", "NAME", name, "The user").positional().required();
  const Issuing issuing(options);
  options.add_example("tenet user rotate meter-app --save secrets");
  if (const std::optional<Exit> exit = options.parse(arguments)) return *exit;

  return conclude(issuing.issue(user_request("POST", name).segment("rotate").with_body("{}")));
}

Exit list_users(Arguments arguments) {
  Options options("user list", "List the registry's users");
  const OutputStyle style(options);
  const RegistryOptions where(options);
  options.add_example("tenet user list --output json");
  if (const std::optional<Exit> exit = options.parse(arguments)) return *exit;

  return conclude(where.connect().and_then([&](const Registry& registry) -> Status {
    TENET_ASSIGN(const auto reply, registry.ask<api::UserList>(own_request("GET", "/users")));
    if (style.is_json()) return print_json(api::to_json(reply.users));
    Table table({"name", "sign-in", "administrator", "kafka", "rules", "created"});
    for (const UserReply& user : reply.users) {
      table.add({user.name, std::string(api::name_of(user.auth_type)),
                 yes_or_no(user.administrator), yes_or_no(user.on_broker), std::ssize(user.rules),
                 format_time(user.created_ms)});
    }
    return table.print();
  }));
}

Exit show_user(Arguments arguments) {
  std::string name;
  Options options("user show", "Show a user and their rules");
  options.add_text("name", "NAME", name, "The user").positional().required();
  const OutputStyle style(options);
  const RegistryOptions where(options);
  options.add_example("tenet user show meter-app");
  if (const std::optional<Exit> exit = options.parse(arguments)) return *exit;

  return conclude(ask(where, user_request("GET", name)).and_then([&](const UserReply& user) {
    return print_user(user, style);
  }));
}

Exit remove_user(Arguments arguments) {
  std::string name;
  bool registry_only = false;
  Options options("user remove", "Remove a user with their rules, from Kafka too");
  options.add_text("name", "NAME", name, "The user").positional().required();
  options.add_switch("registry-only", registry_only,
                     "Leave Kafka as it is, and print the commands that would change it");
  const Confirmation confirmation(options);
  const OutputStyle style(options);
  const RegistryOptions where(options);
  options.add_example("tenet user remove meter-app --yes");
  if (const std::optional<Exit> exit = options.parse(arguments)) return *exit;

  return conclude(ask(where, user_request("GET", name)).and_then([&](UserReply user) -> Status {
    TENET_TRY(confirmation.ask(
        fmt::format("Remove the user '{}' and their rules from the registry{}?", user.name,
                    user.on_broker && !registry_only ? " and Kafka" : "")));
    TENET_ASSIGN(
        user, ask(where,
                  user_request("DELETE", name).flag("registryOnly", registry_only).at_most_once()));
    if (style.is_json()) return print_user(user, style);
    return print_text(fmt::format("Removed '{}'.\n{}", user.name, broker_lines(user.kafka)));
  }));
}

}  // namespace

Exit user(Arguments arguments) {
  constexpr std::array commands = {
      Command{"create", "Create a user, and print their password", create_user},
      Command{"list", "List users", list_users},
      Command{"show", "Show a user and their rules", show_user},
      Command{"rotate", "Replace a user's password or certificate", rotate},
      Command{"remove", "Remove a user", remove_user},
  };
  return dispatch("tenet user", "One credential for the registry and Kafka", commands, arguments);
}

}  // namespace tenet::cli
