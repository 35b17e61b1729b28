#include "http/request_reader.h"

#include <boost/beast/http/basic_parser.hpp>
#include <boost/version.hpp>

#include "base/text.h"

namespace tenet::http {
namespace {

namespace beast = boost::beast::http;
using ErrorCode = boost::system::error_code;
using Text = boost::beast::string_view;

constexpr size_t usual_buffer_bytes = 4 << 10;
constexpr size_t largest_read_bytes = 64 << 10;

// For a header that may come in several lines.
void add_to(std::string& list, std::string_view separator, std::string_view value) {
  list.append(list.empty() ? "" : separator).append(value);
}

// Beast 1.81 aborts on an assertion if it is given this twice.
bool is_cut_last_chunk(std::string_view bytes) {
  return bytes.starts_with("0\r\n") && bytes.size() < 5;
}

}  // namespace

class RequestReader::Parser final : public beast::basic_parser<true> {
 public:
  Parser(Request& request, const Limits& limits) : request_(request) {
    header_limit(static_cast<uint32_t>(limits.header_bytes));
    body_limit(limits.request_bytes);
  }

  int version = 11;
  size_t header_bytes = 0;  // Beast limits the request line and the headers each on its own.
  bool wants_continue = false;

 private:
  void on_request_impl(beast::verb, Text method, Text target, int number, ErrorCode&) override {
    request_.method.assign(method.data(), method.size());
    request_.target = without_authority(target);
    version = number;
  }

  // A target may be a whole URL, whose host then counts in place of the Host header.
  std::string_view without_authority(std::string_view target) {
    if (!target.starts_with("http://") && !target.starts_with("https://")) return target;
    target.remove_prefix(target.find("//") + 2);
    request_.host = target.substr(0, target.find('/'));
    return target.size() > request_.host.size() ? target.substr(request_.host.size()) : "/";
  }

  void on_field_impl(beast::field field, Text name, Text value, ErrorCode& error) override {
    if (is_header_done()) return;  // A trailer, which older Boost reports here too.
    switch (field) {
      case beast::field::host:
        if (std::exchange(has_host_header_, true)) error = beast::error::bad_field;
        if (request_.host.empty()) request_.host = value;
        break;
      case beast::field::origin: request_.origin = value; break;
      case beast::field::content_type: request_.content_type = value; break;
      case beast::field::access_control_request_headers: request_.preflight_headers = value; break;
      case beast::field::expect:
        wants_continue = version > 10 && equals_ignoring_case(value, "100-continue");
        break;
      case beast::field::accept: add_to(request_.accept, ",", value); break;
      case beast::field::cookie: add_to(request_.cookie, ";", value); break;
      // A proxy and this server might otherwise each believe another one.
      case beast::field::authorization:
        if (!request_.authorization.empty()) error = beast::error::bad_field;
        request_.authorization = value;
        break;
      // Beast would take the body of an unknown coding for the next request.
      case beast::field::transfer_encoding:
        if (!equals_ignoring_case(value, "chunked")) error = beast::error::bad_transfer_encoding;
        break;
      default: on_other_field(name, value);
    }
  }

  void on_other_field(std::string_view name, std::string_view value) {
    const auto is = [&](std::string_view known) { return equals_ignoring_case(name, known); };
    if (is("X-Request-ID")) request_.request_id = value;
    if (is("X-Tenet-Intent")) request_.intent = value;
    if (is("X-Tenet-Forwarded")) request_.forwarded = value;
    if (is("X-Forwarded-For")) add_to(request_.forwarded_for, ",", value);
    if (is("X-Forwarded-Proto")) add_to(request_.forwarded_proto, ",", value);
  }

  size_t on_body_impl(Text part, ErrorCode&) override {
    std::string& body = request_.body;
    // Doubling could end at twice the body's length. A length that is only announced gets no room.
    if (const size_t needed = body.size() + part.size(); needed > body.capacity()) {
      const size_t length = content_length().value_or(0);
      if (length >= needed && length / 4 <= needed) body.reserve(length);
    }
    body.append(part.data(), part.size());
    return part.size();
  }
  size_t on_chunk_body_impl(uint64_t, Text part, ErrorCode& error) override {
    return on_body_impl(part, error);
  }

#if BOOST_VERSION >= 109000
  void on_trailer_field_impl(beast::field, Text, Text, ErrorCode&) override {}
#endif
  void on_response_impl(int, Text, int, ErrorCode&) override {}
  // Credentials belong in Authorization. Here, errors and the log would quote them.
  void on_header_impl(ErrorCode& error) override {
    if (request_.host.find('@') != std::string::npos) error = beast::error::bad_target;
  }
  void on_body_init_impl(const boost::optional<uint64_t>&, ErrorCode&) override {}
  void on_chunk_header_impl(uint64_t, Text, ErrorCode&) override {}
  void on_finish_impl(ErrorCode&) override {}

  Request& request_;
  bool has_host_header_ = false;
};

RequestReader::RequestReader(Request& request, const Limits& limits)
    : request_(request), limits_(limits), parser_(std::make_unique<std::optional<Parser>>()) {
  next();
}

RequestReader::~RequestReader() = default;

std::span<char> RequestReader::space() {
  const bool was_filled = end_ == buffer_.size();
  std::copy(buffer_.data() + begin_, buffer_.data() + end_, buffer_.data());
  end_ -= std::exchange(begin_, 0);
  if (end_ == buffer_.size() || (was_filled && buffer_.size() < largest_read_bytes)) {
    buffer_.resize(std::max(usual_buffer_bytes, buffer_.size() * 2));
  }
  return std::span(buffer_).subspan(end_);
}

RequestReader::Progress RequestReader::parse() {
  Parser& parser = **parser_;
  // Some clients end a body with a line break that they do not count.
  while (has_bytes() && !parser.got_some() &&
         (buffer_[begin_] == '\r' || buffer_[begin_] == '\n')) {
    ++begin_;
  }
  ErrorCode error;
  while (has_bytes() && !parser.is_done() && !error) {
    const bool in_header = !parser.is_header_done();
    if (!in_header && parser.chunked() && is_cut_last_chunk({&buffer_[begin_], end_ - begin_}))
      break;
    const size_t used = parser.put(boost::asio::buffer(&buffer_[begin_], end_ - begin_), error);
    begin_ += used;
    if (in_header) parser.header_bytes += used;
    if (parser.header_bytes > limits_.header_bytes) error = beast::error::header_limit;
  }

  const bool is_done = !error && parser.is_done();
  const bool incomplete = !is_done && (!error || error == beast::error::need_more);
  // Beast does not bound the lines that frame a chunked body.
  if (error == beast::error::header_limit || (incomplete && end_ - begin_ > limits_.header_bytes)) {
    return refuse(over_limit("bytes in the request line and headers", limits_.header_bytes,
                             "max-header-bytes", Code::headers_too_large));
  }
  if (error == beast::error::body_limit) {
    return refuse(over_limit("bytes in the request body", limits_.request_bytes,
                             "max-request-bytes", Code::body_too_large));
  }
  if (!is_done && !incomplete) {
    return refuse(fail(Code::bad_request, "Malformed HTTP: {}", error.message()));
  }
  if (!held_.set(buffer_.size() + parser.header_bytes + request_.body.capacity(), limits_)) {
    return refuse(fail(Code::unavailable, "Too many large requests are under way; try again"));
  }
  if (is_done) return Progress::complete;
  const bool asks = parser.is_header_done() && std::exchange(parser.wants_continue, false);
  return asks ? Progress::wants_continue : Progress::incomplete;
}

RequestReader::Progress RequestReader::refuse(Failure failure) {
  request_.fault = std::move(failure.value());
  // The connection lingers for a while, but nothing more is parsed.
  recycle(request_.body);
  recycle(buffer_);
  begin_ = end_ = 0;
  held_.release();
  return Progress::complete;
}

void RequestReader::next() {
  for (std::string* text :
       {&request_.method, &request_.target, &request_.body, &request_.host, &request_.origin,
        &request_.accept, &request_.content_type, &request_.request_id, &request_.preflight_headers,
        &request_.authorization, &request_.cookie, &request_.intent, &request_.forwarded,
        &request_.forwarded_for, &request_.forwarded_proto}) {
    recycle(*text);
  }
  if (!has_bytes() && buffer_.size() > kept_buffer_bytes) {
    std::string(kept_buffer_bytes, '\0').swap(buffer_);
    begin_ = end_ = 0;
  }
  held_.release();
  parser_->emplace(request_, limits_);
}

bool RequestReader::is_between_requests() const { return !has_bytes() && !(*parser_)->got_some(); }

bool RequestReader::keeps_alive() const { return !request_.fault && (*parser_)->keep_alive(); }

bool RequestReader::is_http_1_0() const { return (*parser_)->version == 10; }

}  // namespace tenet::http
