#include "kafka/admin_request.h"

#include <algorithm>

namespace tenet::kafka {

Result<Event> ask_admin(Connection& connection, std::string_view what, const SendRequest& send) {
  const Owned<rd_kafka_AdminOptions_t, rd_kafka_AdminOptions_destroy> options(
      rd_kafka_AdminOptions_new(connection.native(), RD_KAFKA_ADMIN_OP_ANY));
  // A topic of many partitions takes longer than a plain request.
  const int patience_ms = std::max(connection.timeout_ms(), 30'000);
  rd_kafka_AdminOptions_set_operation_timeout(options.get(), patience_ms, nullptr, 0);
  rd_kafka_AdminOptions_set_request_timeout(options.get(), patience_ms + 1000, nullptr, 0);
  const Queue replies(rd_kafka_queue_new(connection.native()));
  send(options.get(), replies.get());

  Event reply(rd_kafka_queue_poll(replies.get(), patience_ms + 2000));
  if (!reply) return failure(RD_KAFKA_RESP_ERR__TIMED_OUT, what);
  if (const rd_kafka_resp_err_t error = rd_kafka_event_error(reply.get())) {
    return failure(error, what, rd_kafka_event_error_string(reply.get()));
  }
  return reply;
}

Result<bool> eventually(Connection& connection, const std::function<Result<bool>()>& holds) {
  using Clock = std::chrono::steady_clock;
  const Clock::time_point deadline = Clock::now() + milliseconds(connection.timeout_ms());
  for (milliseconds pause{5};; pause = std::min(pause * 2, milliseconds(200))) {
    TENET_ASSIGN(const bool held, holds());
    if (held || Clock::now() >= deadline) return held;
    connection.serve(pause);
  }
}

}  // namespace tenet::kafka
