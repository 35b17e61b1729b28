#include "client/request.h"

#include "base/percent.h"

namespace tenet::client {

Request& Request::segment(std::string_view text) {
  has_empty_segment_ |= text.empty();
  path_.append("/").append(percent_encoded(text));
  return *this;
}

Request& Request::query(std::string_view name, std::string_view value) {
  query_.append(query_.empty() ? "?" : "&").append(name).append("=").append(percent_encoded(value));
  return *this;
}

Request& Request::with_body(std::string json) {
  body_ = std::move(json);
  return *this;
}

Request& Request::at_most_once() {
  repeatable_ = false;
  return *this;
}

Request& Request::streamed_to(Receiver receiver) {
  receiver_ = std::move(receiver);
  return at_most_once();
}

Result<std::string> Request::target() const {
  if (has_empty_segment_) return fail(Code::invalid_subject, "A subject or topic cannot be empty");
  return path_ + query_;
}

}  // namespace tenet::client
