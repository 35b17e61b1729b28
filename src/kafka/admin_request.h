// The steps that all admin calls share.
#pragma once

#include "kafka/connection.h"

namespace tenet::kafka {

using SendRequest = std::function<void(rd_kafka_AdminOptions_t*, rd_kafka_queue_t*)>;

// Waits for the reply, whose items have errors of their own. `what` starts a failure's message.
Result<Event> ask_admin(Connection& connection, std::string_view what, const SendRequest& send);

// Brokers learn of a change some time after the controller has accepted it. False if `holds` was
// still false when time ran out.
Result<bool> eventually(Connection& connection, const std::function<Result<bool>()>& holds);

}  // namespace tenet::kafka
