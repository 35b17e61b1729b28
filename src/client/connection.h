// One libcurl handle, which keeps its connections open. For one thread at a time.
#pragma once

#include <memory>
#include <stop_token>

#include "client/request.h"
#include "client/settings.h"

namespace tenet::client {

// How the message starts when the registry's certificate fails verification.
constexpr std::string_view untrusted_peer = "Cannot trust the certificate of";

// What came of sending a request once.
struct Attempt {
  enum class Fault {
    none,     // Also a refusal, which any address would repeat.
    unsent,   // The request did not leave.
    passing,  // It may have been carried out.
    lasting,  // Only another address can help.
  };

  Result<std::string> reply;
  Fault fault = Fault::none;
  // Set if the reply is marked as being about a deprecated schema: the operator's message.
  std::optional<std::string> deprecation;
};

// From now on this thread's requests try each address only once, and give up within about a second
// of `stop`, which must outlive them.
void send_in_background(const std::stop_token& stop);
bool sends_in_background();

class Connection {
 public:
  // `settings` must outlive it.
  explicit Connection(const Settings& settings);

  Attempt send(const Endpoint& endpoint, const Request& request, const std::string& target);

 private:
  const Settings& settings_;
  std::shared_ptr<void> headers_;
  std::shared_ptr<void> handle_;
};

}  // namespace tenet::client
