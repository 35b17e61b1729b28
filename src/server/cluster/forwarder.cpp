#include "server/cluster/forwarder.h"

#include <algorithm>
#include <array>
#include <unordered_map>

#include <curl/curl.h>

#include "base/failure.h"
#include "base/text.h"
#include "base/thread_role.h"

namespace tenet::server {
namespace {

using namespace std::chrono_literals;
using Clock = std::chrono::steady_clock;
using Fate = Forwarded::Fate;

constexpr long connect_ms = 2000;
constexpr long whole_ms = 120'000;
constexpr auto look_pause = 100ms;
// A primary that has handed over may still be sending its last replies.
constexpr auto obsolete_grace = 1s;

// The node that the client talks to sets these itself.
constexpr auto own_headers = std::to_array<std::string_view>(
    {"Connection", "Content-Length", "Content-Type", "Date", "Transfer-Encoding", "X-Request-ID"});

class Relay {
 public:
  explicit Relay(Dispatch dispatch) : dispatch_(std::move(dispatch)) {
    set(CURLOPT_URL, dispatch_.url.c_str());
    set(CURLOPT_PROTOCOLS_STR, "http,https");
    set(CURLOPT_HTTP_VERSION, long{CURL_HTTP_VERSION_1_1});
    set(CURLOPT_PROXY, "");
    set(CURLOPT_NOSIGNAL, 1L);
    set(CURLOPT_CONNECTTIMEOUT_MS, connect_ms);
    set(CURLOPT_TIMEOUT_MS, whole_ms);
    set(CURLOPT_ERRORBUFFER, cause_.data());
    set(CURLOPT_WRITEFUNCTION, take_body);
    set(CURLOPT_WRITEDATA, this);
    set(CURLOPT_HEADERFUNCTION, take_header);
    set(CURLOPT_HEADERDATA, this);
    if (std::string& pem = dispatch_.authorities; !pem.empty()) {
      curl_blob authorities{pem.data(), pem.size(), CURL_BLOB_NOCOPY};
      set(CURLOPT_CAINFO_BLOB, &authorities);
    }
    set_request(*dispatch_.request);
  }

  [[nodiscard]] CURL* handle() const { return handle_.get(); }

  bool is_overdue(Clock::time_point now) {
    if (!give_up_at_ && dispatch_.is_obsolete()) give_up_at_ = now + obsolete_grace;
    return give_up_at_ && now >= *give_up_at_;
  }

  void finish(CURLcode code) {
    long number = 0;
    if (code == CURLE_OK) {
      curl_easy_getinfo(handle(), CURLINFO_RESPONSE_CODE, &number);
      reply_.status = static_cast<int>(number);
      // libcurl sends again if a kept connection breaks, and the first may have been carried out.
      if (reply_.fate == Fate::untouched && sendings_ > 1) reply_.fate = Fate::unknown;
      // The address may have passed to another program. A primary leaves only early refusals
      // unstamped.
      if (reply_.fate == Fate::answered && !is_stamped_ && (number < 400 || number > 599)) {
        reply_ = {Fate::unknown, "something else answers at its address"};
      }
    } else {
      reply_.fate = sendings_ == 0 ? Fate::untouched : Fate::unknown;
      reply_.cause = cause_[0] != 0 ? cause_.data() : curl_easy_strerror(code);
      if (code == CURLE_ABORTED_BY_CALLBACK) reply_.cause = "another node has taken over";
    }
    dispatch_.then(std::move(reply_));
  }

 private:
  void set(CURLoption option, auto value) { curl_easy_setopt(handle(), option, value); }

  void set_request(const http::Request& request) {
    // As it came, since the signature covers it; and so it can never name another host.
    set(CURLOPT_REQUEST_TARGET, request.target.c_str());
    set(CURLOPT_CUSTOMREQUEST, request.method.c_str());
    if (request.method != "GET") {
      set(CURLOPT_POSTFIELDSIZE_LARGE, static_cast<curl_off_t>(request.body.size()));
      set(CURLOPT_POSTFIELDS, request.body.data());
    }
    const Carriage& carriage = dispatch_.carriage;
    set(CURLOPT_FRESH_CONNECT, carriage.is_repeatable ? 0L : 1L);
    set(CURLOPT_FORBID_REUSE, carriage.is_repeatable ? 0L : 1L);
    set(CURLOPT_PREREQFUNCTION, count_sending);
    set(CURLOPT_PREREQDATA, this);
    // An empty value leaves a header out.
    const std::pair<const char*, std::string_view> headers[] = {
        {"X-Tenet-Forwarded", dispatch_.ticket},
        {"Content-Type", request.content_type},
        {"Accept", request.accept},
        {"X-Request-ID", request.request_id},
        {"Cookie", carriage.has_cookie ? request.cookie : std::string_view()},
        {"Expect", ""}};
    curl_slist* list = nullptr;
    for (const auto& [name, value] : headers) {
      list = curl_slist_append(list, fmt::format("{}:{}", name, value).c_str());
    }
    headers_.reset(list, curl_slist_free_all);
    set(CURLOPT_HTTPHEADER, list);
  }

  static int count_sending(void* self, char*, char*, int, int) {
    ++static_cast<Relay*>(self)->sendings_;
    return CURL_PREREQFUNC_OK;
  }

  static size_t take_body(const char* data, size_t /*one*/, size_t size, void* self) {
    static_cast<Relay*>(self)->reply_.body.append(data, size);
    return size;
  }

  static size_t take_header(const char* data, size_t /*one*/, size_t size, void* self) {
    Forwarded& reply = static_cast<Relay*>(self)->reply_;
    const std::string_view line = trim({data, size});
    const size_t colon = line.find(':');
    if (colon == std::string_view::npos || line.starts_with("HTTP/")) return size;
    const std::string_view value = trim(line.substr(colon + 1));
    const auto is_named = [&](std::string_view name) {
      return equals_ignoring_case(line.substr(0, colon), name);
    };
    if (is_named(offset_header)) {
      static_cast<Relay*>(self)->is_stamped_ = true;
      reply.offset = parse_integer<int64_t>(value).value_or(0);
    } else if (is_named(declined_header)) {
      reply.fate = Fate::untouched;
      reply.cause = "it is not the primary";
    } else if (std::ranges::none_of(own_headers, is_named)) {
      reply.headers.append(line).append("\r\n");
    }
    return size;
  }

  Dispatch dispatch_;
  std::array<char, CURL_ERROR_SIZE> cause_{};
  std::shared_ptr<curl_slist> headers_;
  std::shared_ptr<CURL> handle_{curl_easy_init(), curl_easy_cleanup};
  Forwarded reply_;
  int sendings_ = 0;
  bool is_stamped_ = false;
  std::optional<Clock::time_point> give_up_at_;
};

class Transfers {
 public:
  explicit Transfers(CURLM* multi) : multi_(multi) {}
  ~Transfers() {
    for (const auto& [handle, transfer] : all_) curl_multi_remove_handle(multi_, handle);
  }

  void add(Dispatch dispatch) {
    auto transfer = std::make_unique<Relay>(std::move(dispatch));
    CURL* handle = transfer->handle();
    all_[handle] = std::move(transfer);
    if (curl_multi_add_handle(multi_, handle) != CURLM_OK) finish(handle, CURLE_FAILED_INIT);
  }

  void advance() {
    int count = 0;
    curl_multi_perform(multi_, &count);
    while (const CURLMsg* message = curl_multi_info_read(multi_, &count)) {
      finish(message->easy_handle, message->data.result);
    }
    const Clock::time_point now = Clock::now();
    if (now < next_look_) return;
    next_look_ = now + look_pause;
    std::vector<CURL*> overdue;
    for (const auto& [handle, transfer] : all_) {
      if (transfer->is_overdue(now)) overdue.push_back(handle);
    }
    for (CURL* handle : overdue) finish(handle, CURLE_ABORTED_BY_CALLBACK);
  }

  [[nodiscard]] bool empty() const { return all_.empty(); }

 private:
  void finish(CURL* handle, CURLcode code) {
    curl_multi_remove_handle(multi_, handle);
    all_.extract(handle).mapped()->finish(code);
  }

  CURLM* multi_;
  std::unordered_map<CURL*, std::unique_ptr<Relay>> all_;
  Clock::time_point next_look_;
};

}  // namespace

Forwarder::Forwarder() {
  TENET_ASSERT(curl_global_init(CURL_GLOBAL_DEFAULT) == CURLE_OK);
  transfers_.reset(curl_multi_init(), curl_multi_cleanup);
  curl_multi_setopt(transfers_.get(), CURLMOPT_MAXCONNECTS, 256L);
  thread_ = std::jthread([this](const std::stop_token& stop) { run(stop); });
}

Forwarder::~Forwarder() { stop(); }

void Forwarder::send(Dispatch dispatch) {
  const std::lock_guard lock(mutex_);
  queue_.push_back(std::move(dispatch));
  if (queue_.size() == 1) curl_multi_wakeup(transfers_.get());
}

void Forwarder::stop() {
  thread_.request_stop();
  curl_multi_wakeup(transfers_.get());
  if (thread_.joinable()) thread_.join();
}

void Forwarder::run(const std::stop_token& stop) {
  set_thread_role("tenet-forward", Urgency::patient);
  Transfers transfers(transfers_.get());
  while (!stop.stop_requested()) {
    std::unique_lock lock(mutex_);
    std::vector<Dispatch> taken = std::exchange(queue_, {});
    lock.unlock();
    for (Dispatch& dispatch : taken) transfers.add(std::move(dispatch));
    transfers.advance();
    const std::chrono::milliseconds wait = transfers.empty() ? 1h : look_pause;
    curl_multi_poll(transfers_.get(), nullptr, 0, static_cast<int>(wait.count()), nullptr);
  }
}

}  // namespace tenet::server
