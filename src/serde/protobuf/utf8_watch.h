// libprotobuf checks each `string` field for UTF-8 as it serializes, but only logs a failure, and
// every reader then refuses the record. Listening to its log finds this without a second pass.
#pragma once

namespace tenet::serde::detail {

// Starts listening, once. Messages still reach the application's own log handler.
void watch_utf8_complaints();

// Set when libprotobuf complains on this thread. The caller clears it.
inline constinit thread_local bool utf8_complaint = false;

}  // namespace tenet::serde::detail
