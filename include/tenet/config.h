// The config and mode of a subject, a context or the whole registry.
#pragma once

#include <optional>
#include <string>

#include <tenet/schema.h>

namespace tenet {

enum class Policy { strict, lenient };

namespace api {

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

}  // namespace api
}  // namespace tenet
