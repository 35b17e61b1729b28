#include "client/connection.h"

#include <algorithm>
#include <array>

#include <curl/curl.h>

#include "api/codec.h"
#include "base/percent.h"
#include "json/parse.h"

namespace tenet::client {
namespace {

using Fault = Attempt::Fault;

constinit thread_local const std::stop_token* background_stop = nullptr;

long status_of(CURL* handle) {
  long status = 0;
  curl_easy_getinfo(handle, CURLINFO_RESPONSE_CODE, &status);
  return status;
}

struct Download {
  CURL* handle;
  const Request::Receiver& receiver;
  size_t limit;
  std::string bytes;
  Status received;
};

size_t receive(const char* data, size_t /*one*/, size_t size, void* target) {
  auto& download = *static_cast<Download*>(target);
  if (download.receiver && status_of(download.handle) / 100 == 2) {
    download.received = download.receiver({data, size});
    return download.received ? size : 0;
  }
  if (size > download.limit - download.bytes.size()) return 0;
  download.bytes.append(data, size);
  return size;
}

int should_give_up(void* /*unused*/, curl_off_t, curl_off_t, curl_off_t, curl_off_t) {
  return background_stop->stop_requested() ? 1 : 0;
}

// A streamed reply may take any time, as long as it does not stall.
void set_patience(CURL* handle, const Settings& settings, bool is_streamed) {
  const long whole_ms = (settings.connect_timeout + settings.read_timeout).count();
  const long stall_seconds = std::chrono::ceil<std::chrono::seconds>(settings.read_timeout).count();
  curl_easy_setopt(handle, CURLOPT_TIMEOUT_MS, is_streamed ? 0L : whole_ms);
  curl_easy_setopt(handle, CURLOPT_LOW_SPEED_LIMIT, is_streamed ? 1L : 0L);
  curl_easy_setopt(handle, CURLOPT_LOW_SPEED_TIME, is_streamed ? stall_seconds : 0L);
  curl_easy_setopt(handle, CURLOPT_NOPROGRESS, sends_in_background() ? 0L : 1L);
}

const char* header_of(CURL* handle, const char* name) {
  curl_header* header = nullptr;
  const bool found = curl_easy_header(handle, name, 0, CURLH_HEADER, -1, &header) == CURLHE_OK;
  return found ? header->value : "";
}

std::optional<std::string> deprecation_of(CURL* handle) {
  if (!equals_ignoring_case(header_of(handle, "X-Registry-Deprecated"), "true"))
    return std::nullopt;
  return percent_decoded(header_of(handle, "X-Registry-Deprecation-Message"));
}

void set_text(CURL* handle, CURLoption option, const std::string& text) {
  if (!text.empty()) curl_easy_setopt(handle, option, text.c_str());
}

void configure(CURL* handle, const Settings& settings) {
  curl_easy_setopt(handle, CURLOPT_NOSIGNAL, 1L);
  curl_easy_setopt(handle, CURLOPT_PROTOCOLS_STR, "http,https");
  curl_easy_setopt(handle, CURLOPT_PATH_AS_IS, 1L);  // A subject may be named `..`.
  curl_easy_setopt(handle, CURLOPT_TCP_KEEPALIVE, 1L);
  curl_easy_setopt(handle, CURLOPT_USERAGENT, "tenet");
  curl_easy_setopt(handle, CURLOPT_PROXY, settings.proxy.c_str());
  curl_easy_setopt(handle, CURLOPT_WRITEFUNCTION, receive);
  const long connect_ms = settings.connect_timeout.count();
  curl_easy_setopt(handle, CURLOPT_CONNECTTIMEOUT_MS, connect_ms);
  curl_easy_setopt(handle, CURLOPT_XFERINFOFUNCTION, should_give_up);

  const Tls& tls = settings.tls;
  set_text(handle, CURLOPT_CAINFO, tls.authority);
  // A chosen authority replaces those of the system.
  if (!tls.authority.empty()) curl_easy_setopt(handle, CURLOPT_CAPATH, nullptr);
  set_text(handle, CURLOPT_SSLCERT, tls.certificate);
  set_text(handle, CURLOPT_SSLKEY, tls.key);
  // Even an empty one, or OpenSSL would ask on the terminal.
  curl_easy_setopt(handle, CURLOPT_KEYPASSWD, tls.key_password.c_str());
  curl_easy_setopt(handle, CURLOPT_SSL_VERIFYPEER, tls.verify_certificate ? 1L : 0L);
  curl_easy_setopt(handle, CURLOPT_SSL_VERIFYHOST,
                   tls.verify_certificate && tls.verify_host ? 2L : 0L);
}

Attempt failed_transfer(CURLcode code, const Endpoint& endpoint, std::string_view cause) {
  const auto failure = [&](Fault fault, std::string_view what = "No answer from",
                           Code kind = Code::connection_failed) {
    return Attempt{fail(kind, "{} the registry at {}: {}", what, endpoint.url, cause), fault};
  };

  switch (code) {
    case CURLE_WRITE_ERROR:
      return {fail(Code::bad_reply, "The reply from {} is longer than http.max.reply.bytes allows",
                   endpoint.url)};
    case CURLE_OPERATION_TIMEDOUT:
      return failure(Fault::passing, "No answer from", Code::timed_out);
    case CURLE_COULDNT_CONNECT:
    case CURLE_COULDNT_RESOLVE_HOST:
    case CURLE_COULDNT_RESOLVE_PROXY: return failure(Fault::unsent);
    case CURLE_SSL_CONNECT_ERROR:
      return failure(Fault::unsent, "Cannot agree on TLS, which https:// asks for, with");
    case CURLE_PEER_FAILED_VERIFICATION: return failure(Fault::lasting, untrusted_peer);
    case CURLE_SSL_CACERT_BADFILE: return failure(Fault::lasting, "Cannot use the CA file for");
    case CURLE_SSL_CERTPROBLEM:
      return failure(Fault::lasting, "Cannot use the client certificate and its key for");
    default: return failure(Fault::passing);
  }
}

Error refusal(long status, const Endpoint& endpoint, std::string_view body) {
  int32_t code = 0;
  std::string message;
  const Result<json::Value> reply = json::parse(body);
  if (reply && api::read_member(*reply, "error_code", code) && code >= 400 &&
      api::read_member(*reply, "message", message)) {
    return {static_cast<Code>(code), std::move(message)};
  }
  // A proxy's page is not quoted, since some repeat the request's headers.
  return {status >= 400 ? static_cast<Code>(status) : Code::bad_reply,
          fmt::format("{} answered with HTTP status {}", endpoint.url, status)};
}

}  // namespace

void send_in_background(const std::stop_token& stop) { background_stop = &stop; }

bool sends_in_background() { return background_stop != nullptr; }

Connection::Connection(const Settings& settings) : settings_(settings) {
  static const CURLcode started = curl_global_init(CURL_GLOBAL_DEFAULT);
  if (started != CURLE_OK) return;
  curl_slist* list = nullptr;
  for (const char* header : {"Content-Type: application/vnd.schemaregistry.v1+json",
                             "Accept: application/vnd.schemaregistry.v1+json, application/json",
                             "Confluent-Accept-Unknown-Properties: true", "Expect:"}) {
    list = curl_slist_append(list, header);
  }
  for (const std::string& header : settings.headers) list = curl_slist_append(list, header.c_str());
  headers_.reset(list, curl_slist_free_all);
  handle_.reset(curl_easy_init(), curl_easy_cleanup);
  if (!handle_) return;
  configure(handle_.get(), settings);
  curl_easy_setopt(handle_.get(), CURLOPT_HTTPHEADER, list);
}

Attempt Connection::send(const Endpoint& endpoint, const Request& request,
                         const std::string& target) {
  CURL* handle = handle_.get();
  if (handle == nullptr) return {fail(Code::connection_failed, "libcurl could not be started")};
  curl_easy_setopt(handle, CURLOPT_URL, (endpoint.url + target).c_str());
  curl_easy_setopt(handle, CURLOPT_HTTPGET, 1L);
  if (const std::string& body = request.body(); !body.empty()) {
    curl_easy_setopt(handle, CURLOPT_POSTFIELDSIZE_LARGE, static_cast<curl_off_t>(body.size()));
    curl_easy_setopt(handle, CURLOPT_POSTFIELDS, body.data());
  }
  curl_easy_setopt(handle, CURLOPT_CUSTOMREQUEST, request.method());
  // libcurl itself sends again if a kept connection turns out to be dead.
  curl_easy_setopt(handle, CURLOPT_FRESH_CONNECT, request.is_repeatable() ? 0L : 1L);
  const std::optional<Login>& login = endpoint.login;
  curl_easy_setopt(handle, CURLOPT_USERNAME, login ? login->user.c_str() : nullptr);
  curl_easy_setopt(handle, CURLOPT_PASSWORD, login ? login->password.c_str() : nullptr);

  set_patience(handle, settings_, request.receiver() != nullptr);

  Download download{handle, request.receiver(), settings_.max_reply_bytes};
  std::array<char, CURL_ERROR_SIZE> cause{};
  curl_easy_setopt(handle, CURLOPT_WRITEDATA, &download);
  curl_easy_setopt(handle, CURLOPT_ERRORBUFFER, cause.data());
  const CURLcode code = curl_easy_perform(handle);
  curl_easy_setopt(handle, CURLOPT_ERRORBUFFER, nullptr);
  if (!download.received) return {Failure(std::move(download.received.error()))};
  if (code != CURLE_OK) {
    return failed_transfer(code, endpoint, cause[0] != 0 ? cause.data() : curl_easy_strerror(code));
  }

  const long status = status_of(handle);
  if (status / 100 == 2) return {std::move(download.bytes), Fault::none, deprecation_of(handle)};
  constexpr std::array passing = {408L, 429L, 500L, 502L, 503L, 504L};
  return {Failure(refusal(status, endpoint, download.bytes)),
          std::ranges::count(passing, status) > 0 ? Fault::passing : Fault::none};
}

}  // namespace tenet::client
