// A bearer token of an OpenID Connect provider: a signed JWT.
#pragma once

#include <chrono>

#include "auth/key_set.h"
#include "json/value.h"

namespace tenet::auth {

using WallTime = std::chrono::system_clock::time_point;

struct TokenPolicy {
  std::string issuer;
  std::string audience;
  std::string name_claim = "sub";
};

struct Bearer {
  std::string name;
  WallTime expires;
};

// Every failure is Code::credentials_refused, and quotes nothing of the token.
class Token {
 public:
  static Result<Token> parse(std::string_view text);

  // Empty if it names none. Unverified.
  [[nodiscard]] std::string_view key_id() const;
  [[nodiscard]] Result<Bearer> verify(const KeySet& keys, const TokenPolicy& policy,
                                      WallTime now) const;

 private:
  std::string text_;
  json::Value header_;
  json::Value claims_;
};

}  // namespace tenet::auth
