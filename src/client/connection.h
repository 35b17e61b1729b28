// One libcurl handle, which keeps its connections open. For one thread at a time.
#pragma once

#include <memory>

#include "client/request.h"
#include "client/settings.h"

namespace tenet::client {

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
};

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
