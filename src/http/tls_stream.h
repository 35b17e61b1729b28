// TLS on one socket that never blocks. OpenSSL reads and writes the socket itself: Asio's
// ssl::stream would add two copies, and a trip through the event loop for each write.
#pragma once

#include <span>

#include "http/exchange.h"
#include "http/tls.h"

struct ssl_st;

namespace tenet::http {

class TlsStream {
 public:
  enum class Outcome { done, wants_input, wants_room, plain_http, ended };
  struct Transfer {
    Outcome outcome = Outcome::done;
    size_t bytes = 0;
  };

  // Null if the source has no certificate yet.
  static std::unique_ptr<TlsStream> accept(const TlsSource& source, int socket);
  TlsStream(const TlsStream&) = delete;
  TlsStream& operator=(const TlsStream&) = delete;
  ~TlsStream();

  // Carries on the handshake first, and then says in `request` which certificate the client has.
  Transfer read(std::span<char> space, Request& request);
  // Sends what fits of the parts after their first `skip` bytes. What did not fit must be offered
  // again, unchanged.
  Transfer write(std::span<const std::string_view> parts, size_t skip);
  // Tells the client that nothing was cut off, if the socket has room for that.
  void finish();

  [[nodiscard]] bool is_established() const { return is_established_; }

 private:
  explicit TlsStream(ssl_st* session) : session_(session) {}

  Outcome outcome_of(int result);
  void describe_client(Request& request) const;

  ssl_st* session_;
  bool is_established_ = false;
  bool has_ended_ = false;
};

}  // namespace tenet::http
