// One client's socket: read a request, wait for its reply, write that, and again.
// Apart from the methods of Exchange, it is used only on its Loop's thread.
#pragma once

#include "http/buffers.h"
#include "http/loop.h"
#include "http/request_reader.h"
#include "http/tls_stream.h"

namespace tenet::http {

class Connection final : public Exchange {
 public:
  Connection(Loop& loop, Socket socket);

  void start();
  void close();

  void send() override;
  void send_part(std::function<void()> taken) override;
  void abort() override;

  [[nodiscard]] bool waits_for_client() const { return phase_ != Phase::handling; }
  [[nodiscard]] bool is_idle() const;
  // The lower, the longer it has waited.
  [[nodiscard]] uint64_t turn() const { return turn_; }
  [[nodiscard]] Clock::time_point deadline() const;

 private:
  enum class Phase { reading, handling, writing, lingering };
  using Parts = std::array<std::string_view, 3>;

  std::shared_ptr<Connection> self() {
    return std::static_pointer_cast<Connection>(shared_from_this());
  }
  void enter(Phase phase);
  void serve();
  void receive();
  void receive_tls();
  void received(size_t bytes);
  void refuse_plain_http();
  void begin_reply(std::function<void()> taken);
  void add_head();
  // How many bytes after the first `skip` went out. Empty if the connection is lost.
  std::optional<size_t> write_some(const Parts& parts, size_t skip);
  void write();
  void written();
  void linger();

  Loop& loop_;
  Socket socket_;
  std::unique_ptr<TlsStream> tls_;  // Null for plain HTTP.
  RequestReader reader_;
  Phase phase_ = Phase::reading;
  Clock::time_point since_;
  uint64_t turn_ = 0;
  // When the client last got on by more than a trickle, and what it has sent since.
  Clock::time_point moved_at_;
  size_t trickled_bytes_ = 0;

  // A reply goes out as `before_`, the body, and `after_`.
  std::string before_;
  std::string_view after_;
  size_t sent_bytes_ = 0;
  HeldBytes unsent_;
  bool head_sent_ = false;
  bool chunked_ = false;
  bool keep_alive_ = true;
  std::function<void()> part_taken_;
};

}  // namespace tenet::http
