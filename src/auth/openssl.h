// Ownership of OpenSSL's objects, and their PEM form. Only for files that use OpenSSL themselves.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include <openssl/x509.h>

#include "base/failure.h"
#include "base/owned.h"

namespace tenet::auth {

using Certificate = Owned<X509, X509_free>;
using Certificates = std::vector<Certificate>;
using Key = Owned<EVP_PKEY, EVP_PKEY_free>;

// `what`, and the reason that OpenSSL has queued on this thread. It empties that queue.
Failure openssl_failure(std::string_view what);

// At least one. Whatever else the text holds is skipped.
Result<Certificates> parse_certificates(std::string_view pem);
Result<Key> parse_private_key(std::string_view pem, const std::string& password = "");

std::string to_pem(X509* certificate);
std::string private_pem(EVP_PKEY* key);
std::string public_pem(EVP_PKEY* key);

// SHA-256 of the DER form, as AA:BB:...
std::string fingerprint_of(const std::vector<X509*>& certificates);
// As in RFC 2253, which is also how Kafka names a principal: CN=meter,O=Acme.
std::string subject_of(const X509* certificate);
// Empty if it has none.
std::string common_name_of(const X509* certificate);
bool is_valid_now(const X509* certificate);

// What `issue_client_certificate` writes in a certificate's comment.
constexpr std::string_view client_mark = "A user of a Tenet registry";
bool has_client_mark(const X509* certificate);

}  // namespace tenet::auth
