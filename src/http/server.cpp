#include "http/server.h"

#include <algorithm>

#include <boost/asio/post.hpp>
#include <fcntl.h>
#include <spdlog/spdlog.h>
#include <sys/resource.h>
#include <unistd.h>

#include "http/loop.h"

namespace tenet::http {
namespace {

namespace asio = boost::asio;
using asio::ip::tcp;
using ErrorCode = boost::system::error_code;

Failure cannot_listen(const ServerOptions& options, ErrorCode error) {
  return fail(Code::unavailable, "Cannot listen on {}:{}: {}", options.host, options.port,
              error.message());
}

// Connections leave the last descriptors to the store, Kafka, other nodes and renewed certificates.
// A new descriptor has the lowest free number, so all below it are taken.
bool has_descriptors_to_spare(int any_open) {
  const int lowest_free = fcntl(any_open, F_DUPFD_CLOEXEC, 0);
  if (lowest_free < 0) return false;
  close(lowest_free);
  rlimit files{};
  getrlimit(RLIMIT_NOFILE, &files);
  constexpr rlim_t most_reserved = 1024;
  const rlim_t reserved = std::min(files.rlim_cur / 8, most_reserved);
  return static_cast<rlim_t>(lowest_free) + reserved < files.rlim_cur;
}

// The first loop accepts, and deals the connections out in turn.
class LoopServer final : public Server {
 public:
  explicit LoopServer(ServerOptions options)
      : options_(std::move(options)),
        loops_(make_loops(options_)),
        acceptor_(loops_[0]->executor()),
        pause_(loops_[0]->executor()) {}
  // NOLINTNEXTLINE(bugprone-exception-escape): only a lack of memory can throw here.
  ~LoopServer() override { stop({}); }

  Status take_port() {
    tcp::resolver resolver(acceptor_.get_executor());
    const auto found = resolver.resolve(options_.host, std::to_string(options_.port),
                                        tcp::resolver::numeric_service);
    // For `localhost`, clients that know only IPv4 are still the more common.
    const auto v4 = std::ranges::find_if(
        found, [](const auto& entry) { return entry.endpoint().address().is_v4(); });
    const tcp::endpoint wanted = (v4 != found.end() ? v4 : found.begin())->endpoint();
    if (!wanted.address().is_loopback() && !options_.beyond_loopback) {
      return fail(Code::forbidden, "{} is not a loopback address", options_.host);
    }
    acceptor_.open(wanted.protocol());
    acceptor_.set_option(tcp::acceptor::reuse_address(true));
    acceptor_.bind(wanted);
    endpoint_ = acceptor_.local_endpoint();
    return {};
  }

  [[nodiscard]] std::string url() const override {
    const std::string address = endpoint_.address().to_string();
    return fmt::format("{}://{}:{}", options_.tls != nullptr ? "https" : "http",
                       endpoint_.address().is_v6() ? "[" + address + "]" : address,
                       endpoint_.port());
  }
  [[nodiscard]] bool is_loopback() const override { return endpoint_.address().is_loopback(); }
  [[nodiscard]] size_t open_connections() const override {
    size_t count = 0;
    for (const auto& loop : loops_) count += loop->open_connections();
    return count;
  }

  Status start(const std::function<std::unique_ptr<Handler>()>& make_handler) override {
    ErrorCode error;
    acceptor_.listen(tcp::acceptor::max_listen_connections, error);
    if (error) return cannot_listen(options_, error);
    for (const auto& loop : loops_) loop->start(make_handler());
    asio::post(acceptor_.get_executor(), [this] { accept(); });
    return {};
  }

  void stop(std::chrono::seconds grace) override {
    asio::post(acceptor_.get_executor(), [this] {
      ErrorCode ignored;
      acceptor_.close(ignored);
    });
    for (const auto& loop : loops_) loop->drain(Clock::now() + grace);
    for (const auto& loop : loops_) loop->join();
  }

 private:
  using Loops = std::vector<std::unique_ptr<Loop>>;

  static Loops make_loops(const ServerOptions& options) {
    Loops loops(options.threads);
    for (auto& loop : loops) loop = std::make_unique<Loop>(options);
    return loops;
  }

  void accept() {
    if (!acceptor_.is_open()) return;
    if (!has_descriptors_to_spare(acceptor_.native_handle())) {
      return recover(asio::error::no_descriptors);
    }
    Loop& loop = *loops_[turn_++ % loops_.size()];
    acceptor_.async_accept(loop.executor(), [this, &loop](ErrorCode error, Socket socket) {
      if (!acceptor_.is_open()) return;
      if (error) return recover(error);
      loop.adopt(std::move(socket));
      accept();
    });
  }

  void recover(ErrorCode error) {
    const bool lacks_descriptors = error == asio::error::no_descriptors;
    if (const Clock::time_point now = Clock::now(); now >= next_warning_) {
      next_warning_ = now + std::chrono::minutes(1);
      spdlog::warn("Cannot accept a connection: {}{}", error.message(),
                   lacks_descriptors ? ". Closing those that have waited longest" : "");
    }
    if (lacks_descriptors) {
      for (const auto& loop : loops_) loop->shed();
    }
    pause_.expires_after(std::chrono::milliseconds(10));
    pause_.async_wait([this](ErrorCode) { accept(); });
  }

  ServerOptions options_;
  Loops loops_;  // Destroyed from the first on, which may hold a pending socket of another.
  asio::basic_socket_acceptor<tcp, Executor> acceptor_;
  asio::steady_timer pause_;
  Clock::time_point next_warning_;
  tcp::endpoint endpoint_;
  size_t turn_ = 0;
};

}  // namespace

Result<std::unique_ptr<Server>> Server::bind(const ServerOptions& options) {
  try {
    auto server = std::make_unique<LoopServer>(options);
    TENET_TRY(server->take_port());
    return server;
  } catch (const boost::system::system_error& error) {
    return cannot_listen(options, error.code());
  }
}

}  // namespace tenet::http
