// What a node sends along with a request that it forwards, in place of the caller's credentials.
//
// A ticket is signed with the primary's term, which only readers of the topic know, and under
// sign-in with the cluster key too. It is good for one request, once, and only in that term.
#pragma once

#include <map>
#include <mutex>
#include <set>

#include "api/info.h"
#include "http/exchange.h"

namespace tenet::server {

struct Ticket {
  std::string log;
  std::string mark;    // Of the term.
  std::string sender;  // Made when its process started.
  int64_t serial = 0;
  std::string body_digest;

  std::string caller;
  std::string address;
  std::string credentials;  // A digest of those that the sender knows the user to have.

  // In a node's report on itself.
  std::optional<api::NodeInfo> node;
  bool is_leaving = false;

  // Fills in the digest, and returns the header's value.
  std::string sign(std::string_view key, const http::Request& request);
  // Nothing in it can be believed before `is_signed`.
  static Result<Ticket> read(const http::Request& request);
  [[nodiscard]] bool is_signed(std::string_view key, const http::Request& request) const;
};

// Safe on any thread.
class UsedTickets {
 public:
  // False if it has been used, or is so old that it might have been.
  bool use(const Ticket& ticket);

 private:
  std::mutex mutex_;
  // By the term's mark and the sender.
  std::map<std::string, std::map<std::string, std::set<int64_t>>> serials_;
};

}  // namespace tenet::server
