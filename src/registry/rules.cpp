#include "registry/rules.h"

#include <algorithm>
#include <set>

#include "base/ip_address.h"
#include "registry/subject_name.h"

namespace tenet::registry {
namespace {

using api::Acl;
using api::Pattern;
using api::ResourceType;
using api::Right;

constexpr size_t longest_name_bytes = 1024;

bool is_made_of(std::string_view text, std::string_view marks) {
  return std::ranges::all_of(text, [&](char c) {
    return std::isalnum(static_cast<unsigned char>(c)) != 0 || marks.find(c) != marks.npos;
  });
}

Status check_text(std::string_view text, std::string_view what) {
  const bool has_control =
      std::ranges::any_of(text, [](uint8_t c) { return c < 0x20 || c == 0x7F; });
  if (!text.empty() && text.size() <= longest_name_bytes && !has_control && trim(text) == text) {
    return {};
  }
  return fail(
      Code::unprocessable,
      "A rule's {} needs 1 to {} bytes, with no control character and no space at either end", what,
      longest_name_bytes);
}

Result<std::string> checked_host(const std::string& host) {
  if (host == api::wildcard) return host;
  TENET_TRY(check_text(host, "host"));
  if (std::optional<std::string> address = canonical_address(host)) return std::move(*address);
  return fail(Code::unprocessable, "The host '{}' is neither an IP address nor *", excerpt(host));
}

Status check_operation(const Acl& rule) {
  const auto is_among = [&](std::initializer_list<Right> known, const char* names) -> Status {
    if (rule.operation == Right::all || std::ranges::count(known, rule.operation) > 0) return {};
    return fail(Code::unprocessable, "A {} has no operation {}, only {} and All",
                api::name_of(rule.resource_type), api::name_of(rule.operation), names);
  };
  switch (rule.resource_type) {
    case ResourceType::topic: return {};
    case ResourceType::group:
      return is_among({Right::read, Right::describe, Right::remove}, "Read, Describe, Delete");
    case ResourceType::transactional_id:
      return is_among({Right::write, Right::describe}, "Write, Describe");
    case ResourceType::cluster:
      return is_among({Right::alter, Right::alter_configs}, "Alter, AlterConfigs");
  }
  return {};
}

Result<std::string> checked_name(const Acl& rule) {
  const bool is_literal = rule.pattern == Pattern::literal;
  const bool is_wildcard = is_literal && rule.name == api::wildcard;
  if (rule.resource_type == ResourceType::cluster) {
    if (is_wildcard || (is_literal && (rule.name.empty() || rule.name == api::cluster_name))) {
      return std::string(api::cluster_name);
    }
    return fail(Code::unprocessable, "The cluster's only name is the literal {}",
                api::cluster_name);
  }
  TENET_TRY(check_text(rule.name, "name"));
  if (is_wildcard) return rule.name;
  if (rule.name.ends_with('*')) {
    return fail(
        Code::unprocessable,
        "'{}' would match a real asterisk: give a prefix without one, or the literal * alone",
        excerpt(rule.name));
  }
  if (rule.resource_type != ResourceType::topic) return rule.name;
  if (rule.name.starts_with(api::subject_topic_prefix)) {
    const auto given = std::string_view(rule.name).substr(api::subject_topic_prefix.size());
    // A denial that could never match would only seem to protect.
    if (given.starts_with(any_context) || (!is_literal && given.starts_with(":.:"))) {
      return fail(Code::unprocessable,
                  "'{}' would match no subject: name one context, such as :.eu:, or none for the "
                  "default one",
                  excerpt(rule.name));
    }
    if (!is_literal) return rule.name;
    return std::string(api::subject_topic_prefix).append(SubjectName(given).text());
  }
  if (is_topic_name(rule.name)) return rule.name;
  return fail(Code::unprocessable,
              "'{}' cannot name a topic: that takes up to 249 letters, digits and . _ -",
              excerpt(rule.name));
}

struct Resources {
  const std::vector<std::string>& names;
  const std::vector<std::string>& prefixes;

  [[nodiscard]] size_t size() const { return names.size() + prefixes.size(); }
};

// A prefix `orders-` would also take in the subjects of a topic `orders-archive`.
std::pair<std::vector<std::string>, std::vector<std::string>> subjects_of(const Resources& topics) {
  std::vector<std::string> names;
  std::vector<std::string> prefixes;
  const std::string lead(api::subject_topic_prefix);
  for (const std::string& topic : topics.names) {
    if (topic == api::wildcard) return {{}, {lead}};
    for (const char* role : {"-key", "-value"}) names.push_back(lead + topic + role);
  }
  prefixes.reserve(topics.prefixes.size());
  for (const std::string& prefix : topics.prefixes) prefixes.push_back(lead + prefix);
  return {names, prefixes};
}

Status check_roles(const api::NewUser& user, const Resources& topics, const Resources& groups,
                   const Resources& ids) {
  const auto refuse = [](const char* why) { return fail(Code::unprocessable, "{}", why); };
  const bool has_role = user.consumer || user.producer || user.schema_topic_create;
  if (has_role && topics.size() == 0) return refuse("A role needs topics to apply to");
  if (!has_role && topics.size() > 0) {
    return refuse("Topics need a role: consumer, producer, or creator of schemas and topics");
  }
  if (!user.consumer && groups.size() > 0) return refuse("Groups need the consumer role");
  if (!user.producer && ids.size() > 0) return refuse("Transactional IDs need the producer role");
  constexpr size_t most = most_rules_at_once / 10;
  if (topics.size() + groups.size() + ids.size() <= most) return {};
  return fail(Code::unprocessable, "Too many topics, groups and IDs: the limit is {}", most);
}

}  // namespace

std::string principal_of(std::string_view user) {
  return std::string(api::principal_prefix).append(user);
}

bool is_topic_name(std::string_view name) {
  return !name.empty() && name.size() <= 249 && is_made_of(name, "._-");
}

// Such a name needs no escaping in a certificate or SCRAM, and cannot be a token's or a foreign
// certificate's, which hold `:` or `=`.
Status check_user_name(std::string_view name) {
  if (equals_ignoring_case(name, "anonymous")) {
    return fail(Code::unprocessable, "The name '{}' stands for those who did not sign in", name);
  }
  if (!name.empty() && name.size() <= 64 && is_made_of(name.substr(0, 1), "") &&
      is_made_of(name, "._@-")) {
    return {};
  }
  return fail(Code::unprocessable,
              "'{}' cannot name a user: that takes 1 to 64 letters, digits and . _ @ -, starting "
              "with a letter or digit",
              excerpt(name));
}

Result<Acl> checked_rule(Acl rule) {
  if (!rule.principal.starts_with(api::principal_prefix)) {
    return fail(Code::unprocessable, "The principal '{}' is not of the form User:NAME",
                excerpt(rule.principal));
  }
  TENET_TRY(check_text(rule.principal.substr(api::principal_prefix.size()), "user"));
  TENET_TRY(check_operation(rule));
  TENET_ASSIGN(rule.host, checked_host(rule.host));
  TENET_ASSIGN(rule.name, checked_name(rule));
  return rule;
}

Result<std::vector<Acl>> rules_for(const api::NewUser& user, const Reserved& reserved) {
  const Resources topics{user.topics, user.topic_prefixes};
  const Resources groups{user.groups, user.group_prefixes};
  const Resources ids{user.transactional_ids, user.transactional_id_prefixes};
  TENET_TRY(check_user_name(user.name));
  TENET_TRY(check_roles(user, topics, groups, ids));
  const auto [subject_names, subject_prefixes] = subjects_of(topics);
  const Resources subjects{subject_names, subject_prefixes};

  std::vector<Acl> wanted;
  const auto add = [&](bool applies, Right right, ResourceType type, const Resources& resources,
                       api::Grant grant = api::Grant::allow) {
    if (!applies) return;
    const std::string principal = principal_of(user.name);
    for (const Pattern pattern : {Pattern::literal, Pattern::prefix}) {
      for (const auto& name : pattern == Pattern::literal ? resources.names : resources.prefixes) {
        wanted.push_back(
            {principal, std::string(api::wildcard), type, name, pattern, right, grant});
      }
    }
  };
  using enum ResourceType;
  add(user.consumer, Right::read, topic, topics);
  add(user.consumer, Right::read, group, groups);
  add(user.producer, Right::write, topic, topics);
  add(user.producer, Right::write, transactional_id, ids);
  add(user.schema_topic_create, Right::create, topic, topics);
  add(user.schema_topic_create, Right::alter, topic, subjects);
  add(true, Right::read, topic, subjects);
  add(true, Right::all, topic, {reserved.topics, {}}, api::Grant::deny);
  add(true, Right::all, group, {reserved.groups, {}}, api::Grant::deny);
  add(true, Right::all, transactional_id, {reserved.transactional_ids, {}}, api::Grant::deny);

  std::set<Acl> rules;
  for (Acl& rule : wanted) {
    TENET_ASSIGN(Acl checked, checked_rule(std::move(rule)));
    rules.insert(std::move(checked));
  }
  return std::vector(rules.begin(), rules.end());
}

}  // namespace tenet::registry
