#include <algorithm>
#include <array>

#include "kafka/access.h"
#include "kafka/admin_request.h"

namespace tenet::kafka {
namespace {

using Binding = Owned<rd_kafka_AclBinding_t, rd_kafka_AclBinding_destroy>;

#if RD_KAFKA_VERSION >= 0x02060000
constexpr rd_kafka_ResourceType_t transactional_id = RD_KAFKA_RESOURCE_TRANSACTIONAL_ID;
#else
constexpr rd_kafka_ResourceType_t transactional_id = RD_KAFKA_RESOURCE_UNKNOWN;
#endif

// Each in the order of our enum.
constexpr std::array types = {RD_KAFKA_RESOURCE_TOPIC, RD_KAFKA_RESOURCE_GROUP, transactional_id,
                              RD_KAFKA_RESOURCE_BROKER};
constexpr std::array patterns = {RD_KAFKA_RESOURCE_PATTERN_LITERAL,
                                 RD_KAFKA_RESOURCE_PATTERN_PREFIXED};
constexpr std::array grants = {RD_KAFKA_ACL_PERMISSION_TYPE_ALLOW,
                               RD_KAFKA_ACL_PERMISSION_TYPE_DENY};
constexpr std::array operations = {
    RD_KAFKA_ACL_OPERATION_ALL,          RD_KAFKA_ACL_OPERATION_READ,
    RD_KAFKA_ACL_OPERATION_WRITE,        RD_KAFKA_ACL_OPERATION_CREATE,
    RD_KAFKA_ACL_OPERATION_DELETE,       RD_KAFKA_ACL_OPERATION_ALTER,
    RD_KAFKA_ACL_OPERATION_DESCRIBE,     RD_KAFKA_ACL_OPERATION_DESCRIBE_CONFIGS,
    RD_KAFKA_ACL_OPERATION_ALTER_CONFIGS};

auto theirs(const auto& table, auto ours) { return table.at(static_cast<size_t>(ours)); }

template <class Ours>
bool translate(const auto& table, auto their_value, Ours& ours) {
  const auto found = std::ranges::find(table, their_value);
  if (found != table.end()) ours = static_cast<Ours>(found - table.begin());
  return found != table.end();
}

api::Acl acl_of(const rd_kafka_AclBinding_t* binding) {
  api::Acl acl{rd_kafka_AclBinding_principal(binding), rd_kafka_AclBinding_host(binding)};
  const bool is_known =
      translate(types, rd_kafka_AclBinding_restype(binding), acl.resource_type) && can_send(acl) &&
      translate(patterns, rd_kafka_AclBinding_resource_pattern_type(binding), acl.pattern) &&
      translate(operations, rd_kafka_AclBinding_operation(binding), acl.operation) &&
      translate(grants, rd_kafka_AclBinding_permission_type(binding), acl.permission);
  if (is_known) acl.name = rd_kafka_AclBinding_name(binding);
  return acl;
}

Status check(const rd_kafka_error_t* error, std::string_view what) {
  if (error == nullptr || !rd_kafka_error_code(error)) return {};
  if (rd_kafka_error_code(error) == RD_KAFKA_RESP_ERR_SECURITY_DISABLED) {
    return fail(Code::not_configured, "{}: the broker has no authorizer", what);
  }
  return failure(rd_kafka_error_code(error), what, rd_kafka_error_string(error));
}

// A filter is the same type as a binding, and with every member set it matches just that one.
Result<Event> send(Connection& connection, std::span<const api::Acl> acls, std::string_view what,
                   decltype(rd_kafka_CreateAcls)* request) {
  std::vector<Binding> owners;
  std::vector<rd_kafka_AclBinding_t*> bindings;
  for (const api::Acl& acl : acls) {
    std::array<char, 128> reason{};
    owners.emplace_back(rd_kafka_AclBinding_new(
        theirs(types, acl.resource_type), acl.name.c_str(), theirs(patterns, acl.pattern),
        acl.principal.c_str(), acl.host.c_str(), theirs(operations, acl.operation),
        theirs(grants, acl.permission), reason.data(), reason.size()));
    if (!owners.back()) return failure(RD_KAFKA_RESP_ERR__INVALID_ARG, what, reason.data());
    bindings.push_back(owners.back().get());
  }
  return ask_admin(connection, what, [&](const auto* options, rd_kafka_queue_t* replies) {
    request(connection.native(), bindings.data(), bindings.size(), options, replies);
  });
}

// The change is made whether or not it comes to show.
void await(Connection& connection, const api::Acl& acl, bool exists) {
  std::ignore = eventually(connection, [&] {
    return acls_of(connection, acl.principal).map([&](const std::set<api::Acl>& held) {
      return held.contains(acl) == exists;
    });
  });
}

}  // namespace

bool can_send(const api::Acl& acl) {
  return theirs(types, acl.resource_type) != RD_KAFKA_RESOURCE_UNKNOWN;
}

Result<std::set<api::Acl>> acls_of(Connection& connection, const std::string& principal) {
  const Binding filter(rd_kafka_AclBindingFilter_new(
      RD_KAFKA_RESOURCE_ANY, nullptr, RD_KAFKA_RESOURCE_PATTERN_ANY, principal.c_str(), nullptr,
      RD_KAFKA_ACL_OPERATION_ANY, RD_KAFKA_ACL_PERMISSION_TYPE_ANY, nullptr, 0));
  const auto request = [&](const auto* options, rd_kafka_queue_t* replies) {
    rd_kafka_DescribeAcls(connection.native(), filter.get(), options, replies);
  };
  TENET_ASSIGN(const Event reply, ask_admin(connection, "Cannot list Kafka's ACLs", request));
  size_t count = 0;
  const rd_kafka_AclBinding_t** bindings = rd_kafka_DescribeAcls_result_acls(reply.get(), &count);
  std::set<api::Acl> acls;
  for (const auto* binding : std::span(bindings, count)) acls.insert(acl_of(binding));
  return acls;
}

Status create_acls(Connection& connection, std::span<const api::Acl> acls) {
  if (acls.empty()) return {};
  constexpr std::string_view what = "Cannot create ACLs on Kafka";
  TENET_ASSIGN(const Event reply, send(connection, acls, what, rd_kafka_CreateAcls));
  size_t count = 0;
  const auto** results = rd_kafka_CreateAcls_result_acls(reply.get(), &count);
  for (const auto* result : std::span(results, count)) {
    TENET_TRY(check(rd_kafka_acl_result_error(result), what));
  }
  await(connection, acls.back(), true);
  return {};
}

Status delete_acls(Connection& connection, std::span<const api::Acl> acls) {
  if (acls.empty()) return {};
  constexpr std::string_view what = "Cannot delete ACLs on Kafka";
  TENET_ASSIGN(const Event reply, send(connection, acls, what, rd_kafka_DeleteAcls));
  size_t count = 0;
  const auto** results = rd_kafka_DeleteAcls_result_responses(reply.get(), &count);
  for (const auto* result : std::span(results, count)) {
    TENET_TRY(check(rd_kafka_DeleteAcls_result_response_error(result), what));
    size_t matches = 0;
    const auto** matched = rd_kafka_DeleteAcls_result_response_matching_acls(result, &matches);
    for (const auto* binding : std::span(matched, matches)) {
      TENET_TRY(check(rd_kafka_AclBinding_error(binding), what));
    }
  }
  await(connection, acls.back(), false);
  return {};
}

}  // namespace tenet::kafka
