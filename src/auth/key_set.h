// An identity provider's public keys (RFC 7517), and the check of a token's signature.
#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "base/failure.h"

namespace tenet::auth {

// Safe on any thread.
class KeySet {
 public:
  // Keys of other kinds or for other uses are skipped, but at least one must be left.
  static Result<KeySet> parse(std::string_view text);

  // A token with no key ID may be of any key.
  [[nodiscard]] bool may_hold(std::string_view id) const;
  // The key decides which algorithms count, so a token cannot choose `none` or an HMAC.
  [[nodiscard]] bool has_signed(const std::string& token, std::string_view id) const;

  struct Key;

 private:
  std::vector<std::shared_ptr<const Key>> keys_;
};

}  // namespace tenet::auth
