// Turns the bytes of one connection into Requests, within the limits.
#pragma once

#include <span>

#include "base/limits.h"
#include "http/buffers.h"
#include "http/exchange.h"

namespace tenet::http {

class RequestReader {
 public:
  enum class Progress {
    incomplete,
    wants_continue,  // Incomplete, and the client is waiting for `100 Continue`.
    complete,        // The request is ready, or has a fault.
  };

  RequestReader(Request& request, const Limits& limits);
  ~RequestReader();

  // Room for the next bytes from the socket, and how many then came.
  std::span<char> space();
  void received(size_t bytes) { end_ += bytes; }

  Progress parse();
  // Forgets the last request, but not any bytes that followed it.
  void next();
  // Its claim on memory, until the next request.
  HeldBytes& held() { return held_; }
  [[nodiscard]] const HeldBytes& held() const { return held_; }

  [[nodiscard]] bool is_between_requests() const;
  [[nodiscard]] bool has_bytes() const { return begin_ < end_; }
  // Of a complete request.
  [[nodiscard]] bool keeps_alive() const;
  [[nodiscard]] bool is_http_1_0() const;

 private:
  class Parser;

  Progress refuse(Failure failure);

  Request& request_;
  const Limits& limits_;
  std::unique_ptr<std::optional<Parser>> parser_;
  std::string buffer_;
  size_t begin_ = 0;
  size_t end_ = 0;
  HeldBytes held_;
};

}  // namespace tenet::http
