#include "http/loop.h"

#include <algorithm>
#include <ctime>

#include <boost/asio/dispatch.hpp>
#include <boost/asio/post.hpp>

#include "base/thread_role.h"
#include "http/connection.h"

namespace tenet::http {
namespace {

std::string current_date_header() {
  const std::time_t now = std::time(nullptr);
  std::tm parts{};
  gmtime_r(&now, &parts);
  std::array<char, 64> text{};
  return {text.data(),
          std::strftime(text.data(), text.size(), "Date: %a, %d %b %Y %T GMT\r\n", &parts)};
}

}  // namespace

Loop::Loop(const ServerOptions& options) : options_(options) {}

Loop::~Loop() = default;

void Loop::start(std::unique_ptr<Handler> handler) {
  handler_ = std::move(handler);
  thread_ = std::thread([this] {
    set_thread_role("tenet-io", Urgency::prompt);
    tick();
    context_.run();
    for (const auto& connection : std::unordered_set(connections_)) connection->close();
  });
}

void Loop::adopt(Socket socket) {
  boost::asio::dispatch(context_, [this, socket = std::move(socket)]() mutable {
    if (is_draining()) return;
    const auto connection = std::make_shared<Connection>(*this, std::move(socket));
    connections_.insert(connection);
    ++open_connections_;
    connection->start();
  });
}

void Loop::shed() {
  boost::asio::post(context_, [this] {
    auto waiting = waiting_connections();
    const uint64_t latest = std::exchange(turns_at_last_shed_, turns_);
    std::erase_if(waiting, [&](const auto& connection) { return connection->turn() > latest; });
    std::ranges::sort(waiting, {}, &Connection::turn);
    waiting.resize((waiting.size() + 9) / 10);
    for (const auto& connection : waiting) connection->close();
  });
}

void Loop::drain(Clock::time_point deadline) {
  boost::asio::post(context_, [this, deadline] {
    deadline_ = deadline;
    for (const auto& connection : waiting_connections()) {
      if (connection->is_idle()) connection->close();
    }
    if (connections_.empty()) context_.stop();
  });
}

void Loop::join() {
  if (thread_.joinable()) thread_.join();
}

void Loop::forget(const std::shared_ptr<Connection>& connection) {
  open_connections_ -= connections_.erase(connection);
  if (is_draining() && connections_.empty()) context_.stop();
}

// One sweep a second stands in for a timer on each connection, which would cost every request.
void Loop::tick() {
  now_ = Clock::now();
  if (is_draining() && now_ >= *deadline_) return context_.stop();
  date_header_ = current_date_header();
  for (const auto& connection : waiting_connections()) {
    if (now_ > connection->deadline()) connection->close();
  }
  handler_->tick();
  timer_.expires_after(std::chrono::seconds(1));
  timer_.async_wait([this](boost::system::error_code) { tick(); });
}

std::vector<std::shared_ptr<Connection>> Loop::waiting_connections() const {
  std::vector<std::shared_ptr<Connection>> waiting;
  std::ranges::copy_if(connections_, std::back_inserter(waiting), &Connection::waits_for_client);
  return waiting;
}

}  // namespace tenet::http
