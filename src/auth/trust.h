// The certificates that a client should trust, in the forms that clients read.
#pragma once

#include <string>
#include <string_view>

#include "base/failure.h"

namespace tenet::auth {

// A truststore holds nothing secret, but Java opens none without a password. This is Java's own.
constexpr std::string_view usual_truststore_password = "changeit";

struct Trust {
  // Only the certificates of what was read: a file may hold a key beside them.
  std::string pem;
  // SHA-256 of them all, as AA:BB:... Of a single one, that is what `openssl x509` prints.
  std::string fingerprint;

  static Result<Trust> read(std::string_view text);
  // The last certificate of a server's chain, if it signed itself. Otherwise empty.
  static Result<Trust> root_of(std::string_view chain);

  // Fails unless a client with this trust would accept a server's chain, names apart.
  [[nodiscard]] Status check(std::string_view chain) const;
  // PKCS12, as Java wants it.
  [[nodiscard]] Result<std::string> truststore(const std::string& password) const;
};

// When the first certificate ends, in seconds since 1970; 0 if there is none.
int64_t expiry_of(std::string_view chain);

// A private key in PEM form, with no password.
Result<std::string> unlock_key(std::string_view pem, const std::string& password);

}  // namespace tenet::auth
