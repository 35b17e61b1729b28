// The changes of kafka/access.h as shell command lines for Kafka's own tools.
#pragma once

#include <tenet/properties.h>

#include "api/access.h"

namespace tenet::kafka {

class AccessCommands {
 public:
  // Of `properties`, only the brokers' addresses are shown.
  explicit AccessCommands(const Properties& properties);

  // The file that the commands take their own credentials from. Empty if they need none.
  [[nodiscard]] std::string_view config_file() const { return config_file_; }

  [[nodiscard]] std::string create_acl(const api::Acl& acl) const;
  [[nodiscard]] std::string delete_acl(const api::Acl& acl) const;
  [[nodiscard]] std::string set_password(std::string_view user, std::string_view password) const;
  // Fails instead if the user has a password.
  [[nodiscard]] std::string set_first_password(std::string_view user,
                                               std::string_view password) const;
  [[nodiscard]] std::string delete_password(std::string_view user) const;

 private:
  [[nodiscard]] std::string acls(std::string_view action, const api::Acl& acl) const;
  [[nodiscard]] std::string configs(std::string_view user, std::string_view action) const;

  std::string_view config_file_;
  std::string connection_;
};

}  // namespace tenet::kafka
