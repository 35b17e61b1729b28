// Who the caller is. What the caller may then do is for permission.h.
#pragma once

#include "auth/authority.h"
#include "server/call.h"

namespace tenet::server {

// One for each node, whether or not sign-in is on. Safe on any thread.
class SignIn {
 public:
  struct Parts;

  explicit SignIn(Node& node);
  ~SignIn();

  // Once the store is loaded, and before the port opens.
  Status start();
  // Before the node's other threads end. Checks still waiting are never answered.
  void stop();

  // Sets `call.caller`, or refuses. False if that needs `check` first.
  Result<bool> identify(Call& call, const registry::State& state);
  // The slow work, on other threads. After a success, call `identify` again.
  void check(Call& call, std::function<void(Status)> then);

  [[nodiscard]] Parts& parts() const { return *parts_; }

 private:
  std::unique_ptr<Parts> parts_;
};

// A certificate for a user, with the subject `CN=name`. It signs in while the user's record holds
// its fingerprint. Code::not_configured if this node has no CA with a key.
Result<auth::Issued> issue_client_certificate(const Node& node, const std::string& name);

// The authorities that verify this registry's nodes, as PEM. Empty if they are the system's.
std::string trusted_authorities(const Node& node);

struct SignInCounts {
  uint64_t failures = 0;
  uint64_t password_hashes = 0;
  int64_t certificate_expires_seconds = 0;  // 0 without TLS.
};

SignInCounts sign_in_counts(const Node& node);

}  // namespace tenet::server
