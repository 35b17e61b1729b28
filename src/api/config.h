// The JSON of configs and modes, and the requests that change them.
#pragma once

#include <tenet/config.h>

#include "api/metadata.h"
#include "api/rule_set.h"
#include "format/incompatibility.h"

namespace tenet {

constexpr auto names_of(Policy) { return std::to_array<std::string_view>({"STRICT", "LENIENT"}); }

}  // namespace tenet

namespace tenet::api {

constexpr auto names_of(Level) {
  return std::to_array<std::string_view>({"NONE", "BACKWARD", "FORWARD", "FULL",
                                          "BACKWARD_TRANSITIVE", "FORWARD_TRANSITIVE",
                                          "FULL_TRANSITIVE"});
}
constexpr auto names_of(Mode) {
  return std::to_array<std::string_view>(
      {"READWRITE", "READONLY", "READONLY_OVERRIDE", "IMPORT", "FORWARD"});
}
constexpr Code code_for_unknown(Level) { return Code::invalid_level; }
constexpr Code code_for_unknown(Mode) { return Code::invalid_mode; }

constexpr auto members_of(Of<Config>) {
  return std::tuple{Member{"alias", &Config::alias},
                    Member{"aliasForDeks", &Config::alias_for_deks},
                    Member{"normalize", &Config::normalize},
                    Member{"validateFields", &Config::validate_fields},
                    Member{"validateNewSchemas", &Config::validate_new_schemas},
                    Member{"validateRules", &Config::validate_rules},
                    Member{"compatibilityLevel", &Config::level},
                    Member{"compatibilityPolicy", &Config::policy},
                    Member{"compatibilityGroup", &Config::group},
                    Member{"defaultMetadata", &Config::default_metadata},
                    Member{"overrideMetadata", &Config::override_metadata},
                    Member{"defaultRuleSet", &Config::default_rule_set},
                    Member{"overrideRuleSet", &Config::override_rule_set}};
}

// The body of `PUT /config`: an absent field stays as it is, and null clears it.
// Both the request and its reply call the level `compatibility`.
class ConfigUpdate {
 public:
  static Result<ConfigUpdate> from_json(json::Value body);
  static void write_reply(json::Writer& out, Config stored);

  [[nodiscard]] Config applied_to(Config config) const;

 private:
  json::Value changes_;
};

// The body of `PUT /mode`.
struct ModeUpdate {
  std::optional<Mode> mode;  // Absent to clear it.
  json::Value spelling;      // The reply echoes the mode as it was written.

  static Result<ModeUpdate> from_json(const json::Value& body);
};

}  // namespace tenet::api
