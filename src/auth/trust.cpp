#include "auth/trust.h"

#include <ctime>

#include <openssl/pkcs12.h>

#include "auth/openssl.h"

namespace tenet::auth {
namespace {

void free_bags(STACK_OF(PKCS12_SAFEBAG) * bags) {
  sk_PKCS12_SAFEBAG_pop_free(bags, PKCS12_SAFEBAG_free);
}
void free_safes(STACK_OF(PKCS7) * safes) { sk_PKCS7_pop_free(safes, PKCS7_free); }
void free_list(STACK_OF(X509) * list) { sk_X509_free(list); }

// Java ignores a certificate that has no key, unless this attribute says what it is trusted for.
bool mark_trusted_for_java(PKCS12_SAFEBAG* bag) {
  const auto* any_use = reinterpret_cast<const uint8_t*>(OBJ_nid2obj(NID_anyExtendedKeyUsage));
  return PKCS12_add1_attr_by_txt(bag, "2.16.840.1.113894.746875.1.1", V_ASN1_OBJECT, any_use, -1) ==
         1;
}

}  // namespace

Result<Trust> Trust::read(std::string_view text) {
  TENET_ASSIGN(const Certificates certificates, parse_certificates(text));
  Trust trust;
  std::vector<X509*> all;
  for (const Certificate& certificate : certificates) {
    trust.pem += to_pem(all.emplace_back(certificate.get()));
  }
  trust.fingerprint = fingerprint_of(all);
  return trust;
}

Result<Trust> Trust::root_of(std::string_view chain) {
  TENET_ASSIGN(const Certificates certificates, parse_certificates(chain));
  X509* last = certificates.back().get();
  return X509_self_signed(last, 0) == 1 ? read(to_pem(last)) : Trust();
}

Status Trust::check(std::string_view chain) const {
  TENET_ASSIGN(const Certificates trusted, parse_certificates(pem));
  TENET_ASSIGN(const Certificates presented, parse_certificates(chain));
  const Owned<X509_STORE, X509_STORE_free> store(X509_STORE_new());
  const Owned<STACK_OF(X509), free_list> links(sk_X509_new_null());
  const Owned<X509_STORE_CTX, X509_STORE_CTX_free> check(X509_STORE_CTX_new());
  for (const Certificate& anchor : trusted) X509_STORE_add_cert(store.get(), anchor.get());
  for (const Certificate& link : presented) sk_X509_push(links.get(), link.get());
  X509_STORE_set_flags(store.get(), X509_V_FLAG_PARTIAL_CHAIN);
  if (X509_STORE_CTX_init(check.get(), store.get(), presented.front().get(), links.get()) != 1) {
    return openssl_failure("Cannot check the certificate");
  }
  if (X509_verify_cert(check.get()) == 1) return {};
  return fail(Code::internal, "The CA does not verify the certificate: {}",
              X509_verify_cert_error_string(X509_STORE_CTX_get_error(check.get())));
}

Result<std::string> Trust::truststore(const std::string& password) const {
  TENET_ASSIGN(const Certificates certificates, parse_certificates(pem));
  const Owned<STACK_OF(PKCS12_SAFEBAG), free_bags> bags(sk_PKCS12_SAFEBAG_new_null());
  const Owned<STACK_OF(PKCS7), free_safes> safes(sk_PKCS7_new_null());
  auto* bag_list = bags.get();
  auto* safe_list = safes.get();
  bool done = bags != nullptr && safes != nullptr;
  for (size_t i = 0; done && i < certificates.size(); ++i) {
    const std::string alias = i == 0 ? "tenet-ca" : fmt::format("tenet-ca-{}", i + 1);
    PKCS12_SAFEBAG* bag = PKCS12_add_cert(&bag_list, certificates[i].get());
    done = bag != nullptr && PKCS12_add_friendlyname_asc(bag, alias.c_str(), -1) == 1 &&
           mark_trusted_for_java(bag);
  }
  // Some readers insist on the usual layout, in which certificates are encrypted.
  done = done && PKCS12_add_safe(&safe_list, bag_list, NID_aes_256_cbc, PKCS12_DEFAULT_ITER,
                                 password.c_str()) == 1;
  const Owned<PKCS12, PKCS12_free> store(done ? PKCS12_add_safes(safe_list, 0) : nullptr);
  if (store == nullptr || PKCS12_set_mac(store.get(), password.c_str(), -1, nullptr, 0,
                                         PKCS12_DEFAULT_ITER, EVP_sha256()) != 1) {
    return openssl_failure("Cannot make a truststore");
  }
  std::string bytes(i2d_PKCS12(store.get(), nullptr), '\0');
  auto* out = reinterpret_cast<uint8_t*>(bytes.data());
  i2d_PKCS12(store.get(), &out);
  return bytes;
}

int64_t expiry_of(std::string_view chain) {
  const Result<Certificates> certificates = parse_certificates(chain);
  std::tm end{};
  const bool is_known =
      certificates && ASN1_TIME_to_tm(X509_get0_notAfter(certificates->front().get()), &end) == 1;
  return is_known ? timegm(&end) : 0;
}

Result<std::string> unlock_key(std::string_view pem, const std::string& password) {
  TENET_ASSIGN(const Key key, parse_private_key(pem, password));
  return private_pem(key.get());
}

}  // namespace tenet::auth
