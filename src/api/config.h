// The config and mode of a subject, a context or the whole registry.
#pragma once

#include "api/metadata.h"
#include "api/rule_set.h"
#include "format/incompatibility.h"

namespace tenet {

constexpr auto names_of(Policy) { return std::to_array<std::string_view>({"STRICT", "LENIENT"}); }

}  // namespace tenet

namespace tenet::api {

enum class Level {
  none,
  backward,
  forward,
  full,
  backward_transitive,
  forward_transitive,
  full_transitive
};
enum class Mode { read_write, read_only, read_only_override, import, forward };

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

struct Config {
  std::optional<std::string> alias;
  std::optional<std::string> alias_for_deks;
  std::optional<bool> normalize;
  std::optional<bool> validate_fields;
  std::optional<bool> validate_new_schemas;
  std::optional<bool> validate_rules;
  std::optional<Level> level;
  std::optional<Policy> policy;
  std::optional<std::string> group;
  std::optional<Metadata> default_metadata;
  std::optional<Metadata> override_metadata;
  std::optional<RuleSet> default_rule_set;
  std::optional<RuleSet> override_rule_set;

  // Takes from `parent` each field that is not set here, except the aliases.
  void inherit(const Config& parent);

  bool operator==(const Config&) const = default;
};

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
