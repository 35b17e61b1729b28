#include <algorithm>

#include "kafka/access.h"
#include "kafka/admin_request.h"

namespace tenet::kafka {

#if RD_KAFKA_VERSION >= 0x02030000

namespace {

using Alteration =
    Owned<rd_kafka_UserScramCredentialAlteration_t, rd_kafka_UserScramCredentialAlteration_destroy>;

// Whether the credential was there. An item that succeeded may still have an error object.
Result<bool> was_found(const rd_kafka_error_t* error, std::string_view what) {
  const rd_kafka_resp_err_t code = rd_kafka_error_code(error);
  if (!code || code == RD_KAFKA_RESP_ERR_RESOURCE_NOT_FOUND) return !code;
  return failure(code, what, rd_kafka_error_string(error));
}

// If the broker refuses to describe credentials, librdkafka (2.14 too) frees a pointer into its own
// stack and the process dies. So this asks first whether it will.
Status require_describing(Connection& connection, std::string_view what) {
  const auto request = [&](rd_kafka_AdminOptions_t* options, rd_kafka_queue_t* replies) {
    const Owned<rd_kafka_error_t, rd_kafka_error_destroy> unused(
        rd_kafka_AdminOptions_set_include_authorized_operations(options, 1));
    rd_kafka_DescribeCluster(connection.native(), options, replies);
  };
  TENET_ASSIGN(const Event reply, ask_admin(connection, what, request));
  size_t count = 0;
  const auto* rights = rd_kafka_DescribeCluster_result_authorized_operations(reply.get(), &count);
  if (std::ranges::count(std::span(rights, count), RD_KAFKA_ACL_OPERATION_DESCRIBE) > 0) return {};
  return failure(RD_KAFKA_RESP_ERR_CLUSTER_AUTHORIZATION_FAILED, what);
}

Status alter(Connection& connection, const Alteration& alteration, const std::string& user,
             bool exists_afterwards) {
  const std::string what = fmt::format("Cannot change the Kafka password of '{}'", user);
  const auto request = [&](const auto* options, rd_kafka_queue_t* replies) {
    auto* list = alteration.get();
    rd_kafka_AlterUserScramCredentials(connection.native(), &list, 1, options, replies);
  };
  TENET_ASSIGN(const Event reply, ask_admin(connection, what, request));
  size_t count = 0;
  const auto** results = rd_kafka_AlterUserScramCredentials_result_responses(reply.get(), &count);
  if (count != 1) return failure(RD_KAFKA_RESP_ERR__BAD_MSG, what);
  TENET_TRY(was_found(rd_kafka_AlterUserScramCredentials_result_response_error(*results), what));
  // The change is made whether or not it comes to show.
  std::ignore = eventually(connection, [&] {
    return has_password(connection, user).map([&](bool has) { return has == exists_afterwards; });
  });
  return {};
}

}  // namespace

bool can_manage_passwords() { return true; }

Result<bool> has_password(Connection& connection, const std::string& user) {
  const std::string what = fmt::format("Cannot ask Kafka about the user '{}'", user);
  TENET_TRY(require_describing(connection, what));
  const auto request = [&](const auto* options, rd_kafka_queue_t* replies) {
    const char* name = user.c_str();
    rd_kafka_DescribeUserScramCredentials(connection.native(), &name, 1, options, replies);
  };
  TENET_ASSIGN(const Event reply, ask_admin(connection, what, request));
  size_t count = 0;
  const auto** found =
      rd_kafka_DescribeUserScramCredentials_result_descriptions(reply.get(), &count);
  if (count != 1) return failure(RD_KAFKA_RESP_ERR__BAD_MSG, what);
  return was_found(rd_kafka_UserScramCredentialsDescription_error(*found), what);
}

Status set_password(Connection& connection, const std::string& user, std::string_view password) {
  const Alteration upsertion(rd_kafka_UserScramCredentialUpsertion_new(
      user.c_str(), RD_KAFKA_SCRAM_MECHANISM_SHA_512, scram_iterations,
      reinterpret_cast<const unsigned char*>(password.data()), password.size(), nullptr, 0));
  return alter(connection, upsertion, user, true);
}

Status delete_password(Connection& connection, const std::string& user) {
  const Alteration deletion(
      rd_kafka_UserScramCredentialDeletion_new(user.c_str(), RD_KAFKA_SCRAM_MECHANISM_SHA_512));
  return alter(connection, deletion, user, false);
}

#else

namespace {

Failure too_old() {
  return fail(Code::invalid_setting,
              "Kafka's passwords need librdkafka 2.3, and this is {}: build with DEPS=conda",
              rd_kafka_version_str());
}

}  // namespace

bool can_manage_passwords() { return false; }
Result<bool> has_password(Connection&, const std::string&) { return too_old(); }
Status set_password(Connection&, const std::string&, std::string_view) { return too_old(); }
Status delete_password(Connection&, const std::string&) { return too_old(); }

#endif

}  // namespace tenet::kafka
