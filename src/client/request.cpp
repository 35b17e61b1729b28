#include "client/request.h"

#include <memory>

#include <curl/curl.h>

namespace tenet::client {
namespace {

std::string escaped(std::string_view text) {
  if (text.empty()) return {};
  const std::unique_ptr<char, decltype(&curl_free)> result(
      curl_easy_escape(nullptr, text.data(), static_cast<int>(text.size())), curl_free);
  return result ? result.get() : "";
}

}  // namespace

Request& Request::segment(std::string_view text) {
  const std::string encoded = escaped(text);
  has_empty_segment_ |= encoded.empty();
  path_.append("/").append(encoded);
  return *this;
}

Request& Request::query(std::string_view name, std::string_view value) {
  query_.append(query_.empty() ? "?" : "&").append(name).append("=").append(escaped(value));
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
