#include "auth/authority.h"

#include <algorithm>

#include <openssl/err.h>
#include <openssl/x509v3.h>

#include "auth/openssl.h"
#include "auth/password.h"

namespace tenet::auth {
namespace {

using std::chrono::days;

constexpr days authority_life(20 * 365);
constexpr days client_certificate_life(2 * 365);

struct Extension {
  int id;
  std::string value;
};

struct Draft {
  Certificate certificate;
  Key key;
};

// P-256 is quick to make and to sign with, and every TLS client knows it.
Result<Draft> draft(const std::string& common_name, days life) {
  Draft made{Certificate(X509_new()), Key(EVP_EC_gen("P-256"))};
  X509* certificate = made.certificate.get();
  const Owned<BIGNUM, BN_free> serial(BN_new());
  const bool filled =
      certificate != nullptr && made.key != nullptr && serial != nullptr &&
      X509_set_version(certificate, X509_VERSION_3) == 1 &&
      BN_rand(serial.get(), 127, BN_RAND_TOP_ONE, BN_RAND_BOTTOM_ANY) == 1 &&
      BN_to_ASN1_INTEGER(serial.get(), X509_get_serialNumber(certificate)) != nullptr &&
      // From yesterday, for clients whose clock is behind.
      X509_time_adj_ex(X509_getm_notBefore(certificate), -1, 0, nullptr) != nullptr &&
      X509_time_adj_ex(X509_getm_notAfter(certificate), static_cast<int>(life.count()), 0,
                       nullptr) != nullptr &&
      X509_NAME_add_entry_by_NID(X509_get_subject_name(certificate), NID_commonName, MBSTRING_UTF8,
                                 reinterpret_cast<const uint8_t*>(common_name.c_str()), -1, -1,
                                 0) == 1 &&
      X509_set_pubkey(certificate, made.key.get()) == 1;
  if (!filled) return openssl_failure("Cannot make a certificate");
  return made;
}

Status sign(X509* certificate, std::vector<Extension> extensions, X509* issuer, EVP_PKEY* key) {
  extensions.push_back({NID_subject_key_identifier, "hash"});
  if (issuer != certificate) extensions.push_back({NID_authority_key_identifier, "keyid,issuer"});
  X509V3_CTX context{};
  X509V3_set_ctx(&context, issuer, certificate, nullptr, nullptr, 0);
  bool done = X509_set_issuer_name(certificate, X509_get_subject_name(issuer)) == 1;
  for (const Extension& wanted : extensions) {
    const Owned<X509_EXTENSION, X509_EXTENSION_free> extension(
        X509V3_EXT_conf_nid(nullptr, &context, wanted.id, wanted.value.c_str()));
    done = done && extension != nullptr && X509_add_ext(certificate, extension.get(), -1) == 1;
  }
  // With no digest named, OpenSSL takes the one that suits the key.
  if (done && X509_sign(certificate, key, nullptr) > 0) return {};
  return openssl_failure("Cannot sign a certificate");
}

Result<X509*> find_issuer(const Certificates& certificates, EVP_PKEY* key) {
  const auto found = std::ranges::find_if(certificates, [&](const Certificate& certificate) {
    return X509_check_private_key(certificate.get(), key) == 1;
  });
  ERR_clear_error();
  if (found == certificates.end()) {
    return fail(Code::internal, "The CA's key does not belong to its certificate");
  }
  if (X509_check_ca(found->get()) == 0) {
    return fail(Code::internal, "The CA's certificate is not one that may issue others");
  }
  if (!is_valid_now(found->get())) {
    return fail(Code::internal, "The CA's certificate has expired, or is not valid yet");
  }
  return found->get();
}

Result<Issued> issue(const Authority& authority, const std::string& common_name, days life,
                     std::vector<Extension> extensions) {
  TENET_ASSIGN(const Certificates chain, parse_certificates(authority.certificates));
  TENET_ASSIGN(const Key key, parse_private_key(authority.key));
  TENET_ASSIGN(X509 * issuer, find_issuer(chain, key.get()));
  TENET_ASSIGN(const Draft made, draft(common_name, life));
  extensions.push_back({NID_basic_constraints, "critical,CA:FALSE"});
  extensions.push_back({NID_key_usage, "critical,digitalSignature"});
  TENET_TRY(sign(made.certificate.get(), std::move(extensions), issuer, key.get()));

  Issued issued{.certificate = to_pem(made.certificate.get()),
                .key = private_pem(made.key.get()),
                .fingerprint = fingerprint_of({made.certificate.get()})};
  for (const Certificate& link : chain) issued.authority += to_pem(link.get());
  // Java wants a chain in order. The count ends it even if certificates sign each other.
  for (size_t links = 0; links < chain.size() && X509_self_signed(issuer, 0) != 1; ++links) {
    issued.certificate += to_pem(issuer);
    const auto above = std::ranges::find_if(chain, [&](const Certificate& link) {
      return X509_check_issued(link.get(), issuer) == X509_V_OK;
    });
    if (above == chain.end()) break;
    issuer = above->get();
  }
  return issued;
}

}  // namespace

Result<Authority> generate_authority() {
  // A name of its own, so that a truststore can hold those of several registries.
  TENET_ASSIGN(const Draft made,
               draft("Tenet CA " + generate_password().substr(0, 8), authority_life));
  X509* certificate = made.certificate.get();
  TENET_TRY(sign(certificate,
                 {{NID_basic_constraints, "critical,CA:TRUE,pathlen:0"},
                  {NID_key_usage, "critical,keyCertSign,cRLSign"}},
                 certificate, made.key.get()));
  return Authority{to_pem(certificate), private_pem(made.key.get())};
}

Result<Issued> issue_server_certificate(const Authority& authority,
                                        std::span<const std::string> names) {
  std::string list;
  for (const std::string& name : names) {
    const Owned<ASN1_OCTET_STRING, ASN1_OCTET_STRING_free> address(a2i_IPADDRESS(name.c_str()));
    const auto fits_host = [](unsigned char c) {
      return std::isalnum(c) != 0 || c == '.' || c == '-' || c == '_' || c == '*';
    };
    if (address == nullptr && (name.empty() || !std::ranges::all_of(name, fits_host))) {
      return fail(Code::internal, "'{}' is neither a host name nor an IP address", excerpt(name));
    }
    list += fmt::format("{}{}:{}", list.empty() ? "" : ",", address ? "IP" : "DNS", name);
  }
  return issue(authority, "Tenet schema registry", server_certificate_life,
               {{NID_ext_key_usage, "serverAuth"}, {NID_subject_alt_name, list}});
}

Result<Issued> issue_client_certificate(const Authority& authority, const std::string& name) {
  return issue(
      authority, name, client_certificate_life,
      {{NID_ext_key_usage, "clientAuth"}, {NID_netscape_comment, std::string(client_mark)}});
}

}  // namespace tenet::auth
