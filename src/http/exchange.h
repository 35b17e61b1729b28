// One request and its reply, as the application sees them.
#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include <tenet/result.h>

namespace tenet::http {

struct Request {
  std::string method;
  std::string target;
  std::string body;

  // The headers that Tenet uses; empty if absent.
  std::string host;
  std::string origin;
  std::string accept;
  std::string content_type;
  std::string request_id;
  std::string preflight_headers;
  std::string authorization;
  std::string cookie;
  std::string intent;     // X-Tenet-Intent, which a page of another site cannot send.
  std::string forwarded;  // X-Tenet-Forwarded, from another node.
  std::string forwarded_for;
  std::string forwarded_proto;

  // Of the connection.
  std::string peer_address;
  bool is_tls = false;
  // Of a client certificate that was verified; empty otherwise.
  std::string certificate_name;
  std::string certificate_subject;
  std::string certificate_fingerprint;

  // Set if the bytes were no acceptable request. The connection closes after the reply.
  std::optional<Error> fault;
};

struct Response {
  int status = 200;
  std::string_view content_type;
  std::string headers;
  std::string body;

  // The value must hold no line break. Those of a Request never do.
  void add_header(std::string_view name, std::string_view value) {
    headers.append(name).append(": ").append(value).append("\r\n");
  }
};

// Until the reply is sent, the request stays as it is, and whichever one thread the application
// chooses may fill in the response and call these.
class Exchange : public std::enable_shared_from_this<Exchange> {
 public:
  virtual ~Exchange() = default;

  [[nodiscard]] const Request& request() const { return request_; }
  Response& response() { return response_; }

  // Sends the response, or the last part of it.
  virtual void send() = 0;
  // Sends the body so far as one part of many. `taken` runs on the I/O thread once the client has
  // accepted it, with the body empty again; it is dropped if the client has gone.
  virtual void send_part(std::function<void()> taken) = 0;
  // Breaks the connection, so that half a reply is not taken for all of it.
  virtual void abort() = 0;

 protected:
  Request request_;
  Response response_;
};

// Each I/O thread has its own, and calls it only from there. It must not block.
class Handler {
 public:
  virtual ~Handler() = default;

  virtual void handle(Exchange& exchange) = 0;
  // About once a second.
  virtual void tick() = 0;
};

}  // namespace tenet::http
