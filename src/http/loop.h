// One I/O thread: its event loop, and the connections that only it touches.
#pragma once

#include <array>
#include <atomic>
#include <span>
#include <thread>
#include <unordered_set>

#include <boost/asio/io_context.hpp>
#include <boost/asio/ip/tcp.hpp>
#include <boost/asio/steady_timer.hpp>

#include "http/server.h"

namespace tenet::http {

// The executor's own type: the default, polymorphic one costs time on every operation.
using Executor = boost::asio::io_context::executor_type;
using Socket = boost::asio::basic_stream_socket<boost::asio::ip::tcp, Executor>;
using Clock = std::chrono::steady_clock;

class Connection;

class Loop {
 public:
  explicit Loop(const ServerOptions& options);
  ~Loop();

  // These are for other threads.
  Executor executor() { return context_.get_executor(); }
  void start(std::unique_ptr<Handler> handler);
  void adopt(Socket socket);
  // Frees some descriptors, at the cost of the connections that have waited longest for a client.
  // It spares those that began to wait after its last call.
  void shed();
  // The thread ends when its last connection has, or at the deadline.
  void drain(Clock::time_point deadline);
  void join();
  [[nodiscard]] size_t open_connections() const { return open_connections_; }

  // These are for its connections.
  [[nodiscard]] const ServerOptions& options() const { return options_; }
  Handler& handler() { return *handler_; }
  [[nodiscard]] bool is_draining() const { return deadline_.has_value(); }
  // Both as of the last tick.
  [[nodiscard]] Clock::time_point now() const { return now_; }
  [[nodiscard]] std::string_view date_header() const { return date_header_; }
  uint64_t next_turn() { return ++turns_; }
  // Room for input that nobody will look at.
  std::span<char> bin() { return bin_; }
  void forget(const std::shared_ptr<Connection>& connection);

 private:
  void tick();
  [[nodiscard]] std::vector<std::shared_ptr<Connection>> waiting_connections() const;

  const ServerOptions& options_;
  std::unique_ptr<Handler> handler_;
  boost::asio::io_context context_{1};
  boost::asio::steady_timer timer_{context_};
  std::unordered_set<std::shared_ptr<Connection>> connections_;
  std::atomic<size_t> open_connections_ = 0;
  uint64_t turns_ = 0;
  uint64_t turns_at_last_shed_ = 0;
  Clock::time_point now_;
  std::string date_header_;
  std::optional<Clock::time_point> deadline_;
  std::array<char, 64 << 10> bin_{};
  std::thread thread_;
};

}  // namespace tenet::http
