#include "kafka/access_commands.h"

#include <algorithm>

#include "kafka/access.h"

namespace tenet::kafka {
namespace {

// Joined by `=`, so that a value may start with a dash.
std::string flag(std::string_view name, std::string_view value) {
  const auto is_plain = [](unsigned char c) {
    return std::isalnum(c) != 0 || std::string_view("._-:,@").find(char(c)) != std::string::npos;
  };
  if (std::ranges::all_of(value, is_plain)) return fmt::format(" --{}={}", name, value);
  std::string quoted;
  for (const char c : value) c == '\'' ? quoted += R"('\'')" : quoted += c;
  return fmt::format(" --{}='{}'", name, quoted);
}

std::string resource_flags(const api::Acl& acl) {
  if (acl.resource_type == api::ResourceType::cluster) return " --cluster";
  const bool is_id = acl.resource_type == api::ResourceType::transactional_id;
  return flag(is_id ? "transactional-id" : api::name_of(acl.resource_type), acl.name) +
         (acl.pattern == api::Pattern::prefix ? flag("resource-pattern-type", "prefixed") : "");
}

}  // namespace

AccessCommands::AccessCommands(const Properties& properties)
    : connection_(flag("bootstrap-server", properties.at("bootstrap.servers"))) {
  const auto protocol = properties.find("security.protocol");
  if (protocol == properties.end() || equals_ignoring_case(protocol->second, "plaintext")) return;
  config_file_ = "admin.properties";
  connection_ += flag("command-config", config_file_);
}

std::string AccessCommands::create_acl(const api::Acl& acl) const { return acls("--add", acl); }

std::string AccessCommands::delete_acl(const api::Acl& acl) const {
  return acls("--remove --force", acl);
}

std::string AccessCommands::set_password(std::string_view user, std::string_view password) const {
  const std::string credential =
      fmt::format("SCRAM-SHA-512=[iterations={},password={}]", scram_iterations, password);
  return configs(user, "--alter") + flag("add-config", credential);
}

std::string AccessCommands::set_first_password(std::string_view user,
                                               std::string_view password) const {
  return fmt::format("! {} | grep SCRAM-SHA && {}", configs(user, "--describe"),
                     set_password(user, password));
}

std::string AccessCommands::delete_password(std::string_view user) const {
  return configs(user, "--alter") + flag("delete-config", "SCRAM-SHA-512");
}

std::string AccessCommands::acls(std::string_view action, const api::Acl& acl) const {
  const std::string grant(api::name_of(acl.permission));
  return fmt::format("kafka-acls{} {}{}{}{}{}", connection_, action,
                     flag(grant + "-principal", acl.principal), flag(grant + "-host", acl.host),
                     flag("operation", api::name_of(acl.operation)), resource_flags(acl));
}

std::string AccessCommands::configs(std::string_view user, std::string_view action) const {
  return fmt::format("kafka-configs{} --entity-type=users{} {}", connection_,
                     flag("entity-name", user), action);
}

}  // namespace tenet::kafka
