#include <array>

#include "cli/access_table.h"
#include "cli/registry_options.h"
#include "cli/table.h"

namespace tenet::cli {
namespace {

using api::ResourceType;

std::string principal_of(const std::string& user) {
  return user.starts_with(api::principal_prefix) ? user : std::string(api::principal_prefix) + user;
}

// One rule for each operation on each resource.
class RuleFlags {
 public:
  explicit RuleFlags(Options& options) {
    options.add_text("user", "NAME", user_, "A user, oidc:SUB, a certificate's subject, or *")
        .required();
    options
        .add_list(
            "operation", "OPERATION", operations_,
            "Read, Write, Create, Delete, Alter, Describe, DescribeConfigs, AlterConfigs or All")
        .repeatable()
        .required();
    options.add_switch("deny", denies_, "Deny, whatever other rules allow");
    for (Resources& each : resources_) {
      add_resource_flags(options, each.flag, each.all_switch, each.names, each.prefixes);
    }
    options.add_switch("cluster", on_cluster_,
                       "The whole registry: Alter for users and rules, AlterConfigs for settings");
    options.add_text("host", "ADDRESS", host_, "Only for requests from this IP address");
  }

  [[nodiscard]] Result<std::vector<api::Acl>> rules() const {
    std::vector<api::Acl> rules;
    for (const std::string& operation : operations_) {
      const Result<api::Right> right = api::parse_name<api::Right>(operation);
      if (!right) return fail(Code::invalid_setting, "--operation: {}", right.error().message);
      const auto add = [&](ResourceType type, std::string name, api::Pattern pattern) {
        rules.push_back({principal_of(user_), host_, type, std::move(name), pattern, *right,
                         denies_ ? api::Grant::deny : api::Grant::allow});
      };
      for (const Resources& each : resources_) {
        const std::string lead(each.lead);
        for (const std::string& name : each.names) {
          const bool is_every_subject = !lead.empty() && name == api::wildcard;
          is_every_subject ? add(each.type, lead, api::Pattern::prefix)
                           : add(each.type, lead + name, api::Pattern::literal);
        }
        for (const std::string& start : each.prefixes) {
          // An unset shell variable must not stand for every subject.
          if (start.empty()) return fail(Code::invalid_setting, "--{}-prefix is empty", each.flag);
          add(each.type, lead + start, api::Pattern::prefix);
        }
      }
      if (on_cluster_) add(ResourceType::cluster, std::string(api::cluster_name), {});
    }
    if (!rules.empty()) return rules;
    return fail(Code::invalid_setting,
                "Name a resource: --subject, --topic, --group, --transactional-id or --cluster");
  }

 private:
  struct Resources {
    const char* flag;
    const char* all_switch;
    ResourceType type;
    std::string_view lead;
    std::vector<std::string> names;
    std::vector<std::string> prefixes;
  };

  std::string user_;
  std::vector<std::string> operations_;
  bool denies_ = false;
  std::array<Resources, 4> resources_{{
      {"subject", "all-subjects", ResourceType::topic, api::subject_topic_prefix},
      {"topic", "all-topics", ResourceType::topic},
      {"group", "all-groups", ResourceType::group},
      {"transactional-id", "all-txnids", ResourceType::transactional_id},
  }};
  bool on_cluster_ = false;
  std::string host_{api::wildcard};
};

Status send(const RegistryOptions& where, const client::Request& request,
            const OutputStyle& style) {
  TENET_ASSIGN(const Registry registry, where.connect());
  TENET_ASSIGN(const json::Value json, registry.json(request));
  TENET_ASSIGN(const auto reply, registry.read<api::AclReply>(json));
  if (style.is_json()) return print_reply(json::to_text(json), reply.kafka);
  return print_text(rules_table(reply.rules) + broker_lines(reply.kafka));
}

Exit change(Options& options, std::string_view path, Arguments arguments) {
  const RuleFlags flags(options);
  api::AclRequest body;
  options.add_switch("registry-only", body.registry_only, "Leave Kafka as it is");
  const OutputStyle style(options);
  const RegistryOptions where(options);
  if (const std::optional<Exit> exit = options.parse(arguments)) return *exit;

  return conclude(flags.rules().and_then([&](std::vector<api::Acl> rules) {
    body.rules = std::move(rules);
    return send(where, own_request("POST", path).with_body(api::to_json(body)).at_most_once(),
                style);
  }));
}

Exit add(Arguments arguments) {
  Options options("acl add", "Add rules, and print those that are new");
  options.add_example("tenet acl add --user writer --operation Write --topic meters");
  options.add_example("tenet acl add --user writer --operation Read,Alter --subject meters-value");
  return change(options, "/acls", arguments);
}

Exit remove_rules(Arguments arguments) {
  Options options("acl remove", "Remove rules, named exactly as they were added");
  options.add_example("tenet acl remove --user writer --operation Alter --subject meters-value");
  return change(options, "/acls/remove", arguments);
}

Exit list_rules(Arguments arguments) {
  std::string user;
  Options options("acl list", "List rules");
  options.add_text("user", "NAME", user, "Only those that name this user");
  const OutputStyle style(options);
  const RegistryOptions where(options);
  options.add_example("tenet acl list --user writer");
  if (const std::optional<Exit> exit = options.parse(arguments)) return *exit;

  const std::string principal = user.empty() ? "" : principal_of(user);
  return conclude(send(where, own_request("GET", "/acls").option("principal", principal), style));
}

}  // namespace

Exit acl(Arguments arguments) {
  constexpr std::array commands = {
      Command{"add", "Allow or deny something to a user", add},
      Command{"list", "List rules", list_rules},
      Command{"remove", "Remove rules", remove_rules},
  };
  return dispatch("tenet acl", "The rules that say who may do what", commands, arguments);
}

}  // namespace tenet::cli
