#include "http/connection.h"

#include <charconv>

#include <boost/asio/dispatch.hpp>
#include <boost/asio/post.hpp>
#include <boost/beast/core/buffers_suffix.hpp>
#include <boost/beast/http/status.hpp>

namespace tenet::http {
namespace {

namespace asio = boost::asio;
using ErrorCode = boost::system::error_code;

constexpr std::chrono::seconds linger_time(2);
// For a client that stalls while it holds memory that others need.
constexpr std::chrono::seconds short_patience(2);
constexpr size_t most_trickled_bytes = 64 << 10;

std::string& append_number(std::string& out, size_t number, int base = 10) {
  std::array<char, 20> digits;
  return out.append(digits.data(), std::to_chars(digits.begin(), digits.end(), number, base).ptr);
}

// A server on `[::]` sees IPv4 clients as ::ffff:10.0.0.1, which no rule would name.
std::string text_of(const asio::ip::address& address) {
  if (address.is_v4()) return address.to_string();
  const asio::ip::address_v6 unscoped(address.to_v6().to_bytes());
  if (!unscoped.is_v4_mapped()) return unscoped.to_string();
  return asio::ip::make_address_v4(asio::ip::v4_mapped, unscoped).to_string();
}

}  // namespace

Connection::Connection(Loop& loop, Socket socket)
    : loop_(loop), socket_(std::move(socket)), reader_(request_, loop.options().limits) {}

void Connection::start() {
  ErrorCode error;
  socket_.set_option(asio::ip::tcp::no_delay(true), error);
  if (!error) socket_.non_blocking(true, error);
  if (!error) request_.peer_address = text_of(socket_.remote_endpoint(error).address());
  if (error) return close();
  if (const auto& source = loop_.options().tls) {
    tls_ = TlsStream::accept(*source, socket_.native_handle());
    if (tls_ == nullptr) return close();
  }
  enter(Phase::reading);
  receive();
}

void Connection::close() {
  ErrorCode ignored;
  if (head_sent_) {
    // A reset: the client must not take half a reply for all of it, nor the kernel keep the rest.
    socket_.set_option(Socket::linger(true, 0), ignored);
  } else if (tls_ != nullptr) {
    tls_->finish();
  }
  tls_.reset();
  socket_.close(ignored);
  reader_.held().release();
  unsent_.release();
  part_taken_ = nullptr;
  loop_.forget(self());
}

void Connection::send() { send_part(nullptr); }

void Connection::send_part(std::function<void()> taken) {
  if (socket_.get_executor().running_in_this_thread()) return begin_reply(std::move(taken));
  asio::post(socket_.get_executor(), [self = self(), taken = std::move(taken)]() mutable {
    self->begin_reply(std::move(taken));
  });
}

void Connection::abort() {
  asio::dispatch(socket_.get_executor(), [self = self()] { self->close(); });
}

bool Connection::is_idle() const {
  return phase_ == Phase::reading && reader_.is_between_requests();
}

Clock::time_point Connection::deadline() const {
  // Both times are as of a tick, so up to a second early.
  constexpr std::chrono::seconds tick(1);
  if (phase_ == Phase::lingering) return since_ + tick + linger_time;
  const ServerOptions& options = loop_.options();
  const bool may_rest = is_idle() && (tls_ == nullptr || tls_->is_established());
  const auto usual = since_ + tick + (may_rest ? options.idle_timeout : options.request_timeout);
  if (reader_.held().is_in_the_way(options.limits) || unsent_.is_in_the_way(options.limits)) {
    return std::min(usual, moved_at_ + tick + short_patience);
  }
  return usual;
}

void Connection::enter(Phase phase) {
  phase_ = phase;
  since_ = moved_at_ = loop_.now();
  trickled_bytes_ = 0;
  turn_ = loop_.next_turn();
}

void Connection::receive() {
  if (tls_ != nullptr) return receive_tls();
  const std::span<char> space = phase_ == Phase::lingering ? loop_.bin() : reader_.space();
  socket_.async_read_some(asio::buffer(space.data(), space.size()),
                          [self = self()](ErrorCode error, size_t bytes) {
                            if (error) return self->close();
                            if (self->phase_ == Phase::lingering) return self->receive();
                            self->received(bytes);
                          });
}

void Connection::receive_tls() {
  using enum TlsStream::Outcome;
  const auto [outcome, bytes] = tls_->read(reader_.space(), request_);
  if (outcome == ended) return close();
  if (outcome == plain_http) return refuse_plain_http();
  if (outcome == done) {
    // Through the event loop, so that a fast sender neither deepens the stack nor starves others.
    return asio::post(socket_.get_executor(),
                      [self = self(), size = bytes] { self->received(size); });
  }
  socket_.async_wait(outcome == wants_input ? Socket::wait_read : Socket::wait_write,
                     [self = self()](ErrorCode error) { error ? self->close() : self->receive(); });
}

void Connection::received(size_t bytes) {
  if (is_idle()) enter(Phase::reading);
  trickled_bytes_ += bytes;
  if (trickled_bytes_ > most_trickled_bytes) {
    trickled_bytes_ = 0;
    moved_at_ = loop_.now();
  }
  reader_.received(bytes);
  serve();
}

void Connection::refuse_plain_http() {
  tls_.reset();
  request_.fault = Error{Code::bad_request, "This port speaks TLS: use https://"};
  enter(Phase::handling);
  loop_.handler().handle(*this);
}

void Connection::serve() {
  if (!socket_.is_open()) return;
  const RequestReader::Progress progress = reader_.parse();
  if (progress == RequestReader::Progress::complete) {
    enter(Phase::handling);
    return loop_.handler().handle(*this);
  }
  if (progress == RequestReader::Progress::wants_continue) {
    constexpr std::string_view go_on = "HTTP/1.1 100 Continue\r\n\r\n";
    if (write_some({go_on}, 0) != go_on.size()) return close();
  }
  receive();
}

void Connection::begin_reply(std::function<void()> taken) {
  if (!socket_.is_open()) return;
  part_taken_ = std::move(taken);
  after_ = {};
  sent_bytes_ = 0;
  if (!std::exchange(head_sent_, true)) add_head();
  if (request_.method == "HEAD") {
    response_.body.clear();
    part_taken_ = nullptr;
  } else if (chunked_) {
    // An empty chunk would end the body.
    const bool has_chunk = !response_.body.empty();
    if (has_chunk) append_number(before_, response_.body.size(), 16) += "\r\n";
    after_ = std::string_view(part_taken_ ? "\r\n" : "\r\n0\r\n\r\n").substr(has_chunk ? 0 : 2);
  }
  write();
}

void Connection::add_head() {
  const bool in_parts = part_taken_ != nullptr;
  chunked_ = in_parts && !reader_.is_http_1_0();
  keep_alive_ = reader_.keeps_alive() && !loop_.is_draining() && chunked_ == in_parts;

  namespace beast = boost::beast::http;
  append_number(before_ += "HTTP/1.1 ", response_.status) += ' ';
  before_.append(obsolete_reason(static_cast<beast::status>(response_.status))).append("\r\n");
  before_.append(loop_.date_header()).append(response_.headers);
  if (!response_.content_type.empty()) {
    before_.append("Content-Type: ").append(response_.content_type).append("\r\n");
  }
  if (chunked_) before_ += "Transfer-Encoding: chunked\r\n";
  if (!in_parts && response_.status != 204) {
    append_number(before_ += "Content-Length: ", response_.body.size()) += "\r\n";
  }
  if (!keep_alive_) before_ += "Connection: close\r\n";
  if (keep_alive_ && reader_.is_http_1_0()) before_ += "Connection: keep-alive\r\n";
  before_ += "\r\n";
}

std::optional<size_t> Connection::write_some(const Parts& parts, size_t skip) {
  if (tls_ != nullptr) {
    using enum TlsStream::Outcome;
    const auto [outcome, bytes] = tls_->write(parts, skip);
    return outcome == done || outcome == wants_room ? std::optional(bytes) : std::nullopt;
  }
  const std::array<asio::const_buffer, 3> buffers = {asio::buffer(parts[0]), asio::buffer(parts[1]),
                                                     asio::buffer(parts[2])};
  boost::beast::buffers_suffix rest(buffers);
  rest.consume(skip);
  ErrorCode error;
  const size_t bytes = socket_.write_some(rest, error);
  return !error || error == asio::error::would_block ? std::optional(bytes) : std::nullopt;
}

// Nearly every reply fits the socket's buffer, so it is written at once, without the event loop.
void Connection::write() {
  const std::optional<size_t> bytes = write_some({before_, response_.body, after_}, sent_bytes_);
  if (!bytes) return close();
  sent_bytes_ += *bytes;
  if (sent_bytes_ == before_.size() + response_.body.size() + after_.size()) return written();
  const Limits& limits = loop_.options().limits;
  if (HeldBytes::is_scarce(limits)) response_.body.shrink_to_fit();
  if (!unsent_.set(response_.body.capacity(), limits)) return close();
  enter(Phase::writing);
  socket_.async_wait(Socket::wait_write,
                     [self = self()](ErrorCode failed) { failed ? self->close() : self->write(); });
}

void Connection::written() {
  recycle(before_);
  recycle(response_.body);
  unsent_.release();
  if (part_taken_) {
    enter(Phase::handling);
    return std::exchange(part_taken_, nullptr)();
  }
  head_sent_ = false;
  if (request_.fault || (!keep_alive_ && reader_.has_bytes())) return linger();
  if (!keep_alive_ || loop_.is_draining()) return close();
  response_.status = 200;
  response_.content_type = {};
  recycle(response_.headers);
  reader_.next();
  enter(Phase::reading);
  // Behind the other connections: that is fair to them if this client pipelines, and under load its
  // next request has arrived by then, which saves a read that would find nothing.
  asio::post(socket_.get_executor(), [self = self()] { self->serve(); });
}

// Closing with unread input resets the connection, and the client might never see our reply.
void Connection::linger() {
  if (tls_ != nullptr) tls_->finish();
  tls_.reset();
  ErrorCode ignored;
  socket_.shutdown(Socket::shutdown_send, ignored);
  enter(Phase::lingering);
  receive();
}

}  // namespace tenet::http
