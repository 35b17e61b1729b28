// Finds whose credentials a request carries: an Authorization header, else a session cookie, else
// a client certificate.
#pragma once

#include "server/signin/password_checker.h"
#include "server/signin/session.h"
#include "server/signin/token_checker.h"

namespace tenet::server {

// Safe on any thread.
class Recogniser {
 public:
  Recogniser(const AccessSettings& settings, const store::Published& states, size_t threads);

  Status start() { return tokens_ ? tokens_->start() : Status(); }
  void tick();
  void stop();

  // Quick. With no credentials, or only a stale cookie, the identity has no name. Code::need_facts
  // means that `check` must come first.
  Result<Identity> recognise(const http::Request& request, const Channel& channel,
                             const registry::State& state);
  void check(const http::Request& request, const std::string& address, Checked then);

  [[nodiscard]] bool takes_tokens() const { return tokens_.has_value(); }
  [[nodiscard]] uint64_t password_hashes() const { return passwords_.hashes(); }

 private:
  Result<Identity> by_header(std::string_view header, const registry::State& state);
  [[nodiscard]] std::optional<Identity> by_proof(const Proof& proof,
                                                 const registry::State& state) const;

  const AccessSettings& settings_;
  SharedProofs proofs_;
  PasswordChecker passwords_;
  std::optional<TokenChecker> tokens_;
};

// The user that a request claims to be, for the log. Only a real user's name is shown, since people
// type passwords in the wrong place.
std::string claimed_name(const http::Request& request, const registry::State& state);

}  // namespace tenet::server
