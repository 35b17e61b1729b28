// A schema as a registry stores it: text of some format, with references, metadata and rules.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <tenet/guid.h>
#include <tenet/strings.h>

namespace tenet {

// The numbers are stored.
enum class Format : uint8_t { avro = 0, json = 1, protobuf = 2 };

struct Reference {
  std::string name;
  std::string subject;
  int32_t version = 0;

  bool operator==(const Reference&) const = default;
};

namespace api {

struct Metadata {
  StringMap<StringSet> tags;
  StringMap<std::string> properties;
  StringSet sensitive;

  bool operator==(const Metadata&) const = default;
};

enum class RuleKind { transform, condition };
enum class RuleMode { write_read, write, read, upgrade, downgrade, up_down };
enum class RuleSite { all, client, gateway, server, none };

struct Rule {
  std::string name;
  std::string doc;
  RuleKind kind = RuleKind::transform;
  RuleMode mode = RuleMode::write_read;
  std::string type;
  StringSet tags;
  StringMap<std::string> params;
  std::string expr;
  std::string on_success;
  std::string on_failure;
  bool disabled = false;

  bool operator==(const Rule&) const = default;
};

struct RuleSet {
  std::vector<Rule> migration_rules;
  std::vector<Rule> domain_rules;
  std::vector<Rule> encoding_rules;
  std::optional<RuleSite> enable_at;

  // The three lists, in the order in which a GUID hashes them.
  static constexpr std::array phases = {&RuleSet::migration_rules, &RuleSet::domain_rules,
                                        &RuleSet::encoding_rules};

  [[nodiscard]] bool has_rule_of_type(std::string_view type) const;
  void remove_rules(const StringSet& names);

  bool operator==(const RuleSet&) const = default;
};

// Everything but the text. Absent metadata or rules differ from empty ones.
struct Attributes {
  Format format = Format::avro;
  std::vector<Reference> references;
  std::optional<Metadata> metadata;
  std::optional<RuleSet> rule_set;

  bool operator==(const Attributes&) const = default;
};

// What a schema ID stands for.
struct Content {
  Attributes attributes;
  std::string text;

  bool operator==(const Content&) const = default;
};

}  // namespace api

// In place of a version number: the highest version that is not deleted.
constexpr int32_t latest_version = -1;

// What a registry knows of one schema. A member that its answer leaves out is empty.
struct RegisteredSchema {
  std::string subject;
  std::optional<int32_t> version;
  std::optional<int32_t> id;
  std::optional<Guid> guid;
  api::Content content;
  bool deleted = false;

  bool operator==(const RegisteredSchema&) const = default;
};

}  // namespace tenet
