#include "http/tls_stream.h"

#include <openssl/err.h>
#include <openssl/ssl.h>

#include "auth/openssl.h"

namespace tenet::http {
namespace {

constexpr size_t record_bytes = SSL3_RT_MAX_PLAIN_LENGTH;

// SSL_get_error would blame a call for an older error. Looking costs far less than clearing.
void forget_errors() {
  if (ERR_peek_error() != 0) ERR_clear_error();
}

// A reply's head and body share a record, and so a system call and a packet.
std::string_view next_record(std::span<const std::string_view> parts, size_t skip) {
  thread_local std::string record;
  record.clear();
  for (std::string_view part : parts) {
    const size_t skipped = std::min(skip, part.size());
    skip -= skipped;
    part = part.substr(skipped, record_bytes - record.size());
    if (part.size() == record_bytes) return part;
    record += part;
  }
  return record;
}

}  // namespace

std::unique_ptr<TlsStream> TlsStream::accept(const TlsSource& source, int socket) {
  const std::shared_ptr<SSL_CTX> context = source.current();
  if (context == nullptr) return nullptr;
  std::unique_ptr<TlsStream> stream(new TlsStream(SSL_new(context.get())));
  if (stream->session_ == nullptr || SSL_set_fd(stream->session_, socket) != 1) return nullptr;
  SSL_set_accept_state(stream->session_);
  return stream;
}

TlsStream::~TlsStream() { SSL_free(session_); }

TlsStream::Transfer TlsStream::read(std::span<char> space, Request& request) {
  forget_errors();
  if (!is_established_) {
    if (const int result = SSL_do_handshake(session_); result != 1) return {outcome_of(result)};
    is_established_ = true;
    describe_client(request);
    forget_errors();
  }
  size_t bytes = 0;
  const int result = SSL_read_ex(session_, space.data(), space.size(), &bytes);
  return {result == 1 ? Outcome::done : outcome_of(result), bytes};
}

TlsStream::Transfer TlsStream::write(std::span<const std::string_view> parts, size_t skip) {
  forget_errors();
  size_t size = 0;
  for (const std::string_view part : parts) size += part.size();
  size_t sent = 0;
  while (skip + sent < size) {
    const std::string_view record = next_record(parts, skip + sent);
    size_t bytes = 0;
    const int result = SSL_write_ex(session_, record.data(), record.size(), &bytes);
    if (result != 1) return {outcome_of(result), sent};
    sent += bytes;
  }
  return {Outcome::done, sent};
}

void TlsStream::finish() {
  if (is_established_ && !std::exchange(has_ended_, true)) SSL_shutdown(session_);
}

TlsStream::Outcome TlsStream::outcome_of(int result) {
  switch (SSL_get_error(session_, result)) {
    case SSL_ERROR_WANT_READ: return Outcome::wants_input;
    case SSL_ERROR_WANT_WRITE: return Outcome::wants_room;
    case SSL_ERROR_ZERO_RETURN: return Outcome::ended;
    default: has_ended_ = true;
  }
  const bool is_http = ERR_GET_REASON(ERR_peek_error()) == SSL_R_HTTP_REQUEST;
  return is_http && !is_established_ ? Outcome::plain_http : Outcome::ended;
}

void TlsStream::describe_client(Request& request) const {
  request.is_tls = true;
  X509* certificate = SSL_get0_peer_certificate(session_);
  if (certificate == nullptr || !auth::is_valid_now(certificate)) return;
  request.certificate_name = auth::common_name_of(certificate);
  request.certificate_fingerprint = auth::fingerprint_of({certificate});
  // A user's certificate dies with the user, even if its CA is also trusted for others.
  if (SSL_get_verify_result(session_) == X509_V_OK && !auth::has_client_mark(certificate)) {
    request.certificate_subject = auth::subject_of(certificate);
  }
}

}  // namespace tenet::http
