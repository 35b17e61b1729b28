#include "auth/openssl.h"

#include <fmt/ranges.h>
#include <openssl/err.h>
#include <openssl/pem.h>
#include <openssl/x509v3.h>

#include "base/digest.h"
#include "base/text.h"

namespace tenet::auth {
namespace {

using Bio = Owned<BIO, BIO_free>;

Bio reading(std::string_view text) {
  text = without_byte_order_mark(text);
  ERR_clear_error();
  return Bio(BIO_new_mem_buf(text.empty() ? "" : text.data(), static_cast<int>(text.size())));
}

template <class Write>
std::string written_by(const Write& write) {
  const Bio out(BIO_new(BIO_s_mem()));
  TENET_ASSERT(out != nullptr && write(out.get()) >= 0);
  char* data = nullptr;
  const long size = BIO_get_mem_data(out.get(), &data);
  return {data, data + size};
}

std::string_view view_of(const ASN1_STRING* text) {
  return {reinterpret_cast<const char*>(ASN1_STRING_get0_data(text)),
          static_cast<size_t>(ASN1_STRING_length(text))};
}

}  // namespace

Failure openssl_failure(std::string_view what) {
  const char* reason = ERR_reason_error_string(ERR_peek_error());
  ERR_clear_error();
  return fail(Code::internal, "{}{}{}", what, reason != nullptr ? ": " : "",
              reason != nullptr ? reason : "");
}

Result<Certificates> parse_certificates(std::string_view pem) {
  const Bio in = reading(pem);
  Certificates found;
  while (X509* next = PEM_read_bio_X509(in.get(), nullptr, nullptr, const_cast<char*>(""))) {
    found.emplace_back(next);
  }
  // Any other end is a damaged or half-written certificate.
  if (ERR_GET_REASON(ERR_peek_last_error()) != PEM_R_NO_START_LINE) {
    return openssl_failure(fmt::format("Certificate {} is damaged", found.size() + 1));
  }
  ERR_clear_error();
  if (found.empty()) return fail(Code::internal, "There is no certificate in PEM form");
  return found;
}

Result<Key> parse_private_key(std::string_view pem, const std::string& password) {
  // Given no password at all, OpenSSL would ask on the terminal.
  Key key(PEM_read_bio_PrivateKey(reading(pem).get(), nullptr, nullptr,
                                  const_cast<char*>(password.c_str())));
  ERR_clear_error();
  if (key != nullptr) return key;
  if (pem.find("ENCRYPTED") == std::string_view::npos) {
    return fail(Code::internal, "There is no private key in PEM form");
  }
  return fail(Code::internal, "The key is encrypted, and the password is missing or wrong");
}

std::string to_pem(X509* certificate) {
  return written_by([&](BIO* out) { return PEM_write_bio_X509(out, certificate); });
}

std::string private_pem(EVP_PKEY* key) {
  return written_by([&](BIO* out) {
    return PEM_write_bio_PrivateKey(out, key, nullptr, nullptr, 0, nullptr, nullptr);
  });
}

std::string public_pem(EVP_PKEY* key) {
  return written_by([&](BIO* out) { return PEM_write_bio_PUBKEY(out, key); });
}

std::string fingerprint_of(const std::vector<X509*>& certificates) {
  std::string der;
  for (X509* certificate : certificates) {
    der += written_by([&](BIO* out) { return i2d_X509_bio(out, certificate); });
  }
  return fmt::format("{:02X}", fmt::join(sha256({der}), ":"));
}

std::string subject_of(const X509* certificate) {
  return written_by([&](BIO* out) {
    const unsigned long as_utf8 = XN_FLAG_RFC2253 & ~ASN1_STRFLGS_ESC_MSB;
    // A name that cannot be printed is no name.
    if (X509_NAME_print_ex(out, X509_get_subject_name(certificate), 0, as_utf8) < 0) BIO_reset(out);
    return 0;
  });
}

std::string common_name_of(const X509* certificate) {
  const X509_NAME* subject = X509_get_subject_name(certificate);
  const int index = X509_NAME_get_index_by_NID(subject, NID_commonName, -1);
  if (index < 0) return {};
  return std::string(view_of(X509_NAME_ENTRY_get_data(X509_NAME_get_entry(subject, index))));
}

bool is_valid_now(const X509* certificate) {
  return X509_cmp_current_time(X509_get0_notBefore(certificate)) < 0 &&
         X509_cmp_current_time(X509_get0_notAfter(certificate)) > 0;
}

bool has_client_mark(const X509* certificate) {
  const Owned<ASN1_STRING, ASN1_STRING_free> comment(static_cast<ASN1_STRING*>(
      X509_get_ext_d2i(certificate, NID_netscape_comment, nullptr, nullptr)));
  return comment != nullptr && view_of(comment.get()) == client_mark;
}

}  // namespace tenet::auth
