#include "http/tls.h"

#include <openssl/ssl.h>

#include "auth/openssl.h"

namespace tenet::http {
namespace {

// The handshake goes on whatever the verdict, so that a password still works and a refusal can be
// explained over HTTP. TlsStream reads the verdict afterwards.
int note_verdict(X509_STORE_CTX* check, void* /*argument*/) {
  if (X509_verify_cert(check) != 1) X509_STORE_CTX_set_error(check, X509_V_ERR_CERT_UNTRUSTED);
  return 1;
}

Status present(SSL_CTX* context, const TlsSettings& settings) {
  TENET_ASSIGN(const auth::Certificates chain, auth::parse_certificates(settings.chain));
  TENET_ASSIGN(const auth::Key key, auth::parse_private_key(settings.key));
  if (X509_check_private_key(chain.front().get(), key.get()) != 1) {
    return auth::openssl_failure("The key does not belong to the first certificate");
  }
  if (!auth::is_valid_now(chain.front().get())) {
    return fail(Code::internal, "The certificate has expired, or is not valid yet");
  }
  bool done = SSL_CTX_use_certificate(context, chain.front().get()) == 1 &&
              SSL_CTX_use_PrivateKey(context, key.get()) == 1;
  for (size_t i = 1; done && i < chain.size(); ++i) {
    done = SSL_CTX_add1_chain_cert(context, chain[i].get()) == 1;
  }
  return done ? Status() : auth::openssl_failure("The certificate cannot be used");
}

// Naming the authorities keeps a browser from offering its user unrelated certificates.
Status ask_clients(SSL_CTX* context, const std::string& authorities, bool vouches) {
  if (authorities.empty()) return {};
  TENET_ASSIGN(const auth::Certificates certificates, auth::parse_certificates(authorities));
  X509_STORE* store = SSL_CTX_get_cert_store(context);
  for (const auth::Certificate& authority : certificates) {
    if (SSL_CTX_add_client_CA(context, authority.get()) != 1 ||
        (vouches && X509_STORE_add_cert(store, authority.get()) != 1)) {
      return auth::openssl_failure("A CA for clients cannot be used");
    }
  }
  X509_STORE_set_flags(store, X509_V_FLAG_PARTIAL_CHAIN);
  SSL_CTX_set_verify(context, SSL_VERIFY_PEER, nullptr);
  SSL_CTX_set_cert_verify_callback(context, note_verdict, nullptr);
  return {};
}

void set_protocol(SSL_CTX* context) {
  SSL_CTX_set_min_proto_version(context, TLS1_2_VERSION);
  SSL_CTX_set_cipher_list(context, "ECDHE+AESGCM:ECDHE+CHACHA20");
  SSL_CTX_set_options(context, SSL_OP_NO_RENEGOTIATION | SSL_OP_NO_COMPRESSION);
  SSL_CTX_set_mode(context, SSL_MODE_ACCEPT_MOVING_WRITE_BUFFER | SSL_MODE_RELEASE_BUFFERS |
                                SSL_MODE_NO_AUTO_CHAIN);
  // One system call for a record's header and its content.
  SSL_CTX_set_read_ahead(context, 1);
  // Sessions resume by ticket alone, which needs no lock and no memory here.
  SSL_CTX_set_session_cache_mode(context, SSL_SESS_CACHE_OFF);
  SSL_CTX_set_num_tickets(context, 1);
  constexpr std::array<uint8_t, 5> name = {'t', 'e', 'n', 'e', 't'};
  SSL_CTX_set_session_id_context(context, name.data(), name.size());
}

}  // namespace

Status TlsSource::replace(const TlsSettings& settings) {
  std::shared_ptr<SSL_CTX> context(SSL_CTX_new(TLS_server_method()), SSL_CTX_free);
  if (context == nullptr) return auth::openssl_failure("Cannot set up TLS");
  set_protocol(context.get());
  TENET_TRY(present(context.get(), settings));
  TENET_TRY(ask_clients(context.get(), settings.own_authority, false));
  TENET_TRY(ask_clients(context.get(), settings.client_authorities, true));
  const std::lock_guard lock(mutex_);
  context_.swap(context);
  return {};
}

std::shared_ptr<SSL_CTX> TlsSource::current() const {
  const std::lock_guard lock(mutex_);
  return context_;
}

}  // namespace tenet::http
