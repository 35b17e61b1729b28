#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>

#include "base/failure.h"

namespace tenet::client {

// Request("GET", "/subjects").segment(subject).segment("versions").flag("deleted", true)
class Request {
 public:
  using Receiver = std::function<Status(std::string_view bytes)>;

  Request(const char* method, std::string_view path) : method_(method), path_(path) {}

  Request& segment(std::string_view text);
  Request& segment(int32_t number) { return segment(std::to_string(number)); }
  Request& query(std::string_view name, std::string_view value);
  // These two add nothing for an empty or false value.
  Request& option(std::string_view name, std::string_view value) {
    return value.empty() ? *this : query(name, value);
  }
  Request& flag(std::string_view name, bool value) { return value ? query(name, "true") : *this; }
  Request& with_body(std::string json);
  // For a request that would do more if it arrived twice.
  Request& at_most_once();
  // A successful reply goes to `receiver` as it arrives, and may be of any length and duration.
  Request& streamed_to(Receiver receiver);

  [[nodiscard]] const char* method() const { return method_; }
  // Fails on an empty segment, which would select another route.
  [[nodiscard]] Result<std::string> target() const;
  [[nodiscard]] const std::string& body() const { return body_; }
  [[nodiscard]] bool is_repeatable() const { return repeatable_; }
  [[nodiscard]] const Receiver& receiver() const { return receiver_; }

 private:
  const char* method_;
  std::string path_;
  std::string query_;
  std::string body_;
  Receiver receiver_;
  bool repeatable_ = true;
  bool has_empty_segment_ = false;
};

}  // namespace tenet::client
