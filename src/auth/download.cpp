#include "auth/download.h"

#include <array>
#include <memory>

#include <curl/curl.h>

namespace tenet::auth {
namespace {

constexpr size_t most_bytes = 1 << 20;

size_t append(const char* data, size_t /*one*/, size_t size, void* target) {
  std::string& body = static_cast<std::string*>(target)->append(data, size);
  return body.size() > most_bytes ? 0 : size;
}

}  // namespace

Result<std::string> download(const std::string& url, const std::string& authority_file) {
  std::string body;
  std::array<char, CURL_ERROR_SIZE> cause{};
  const std::shared_ptr<CURL> owner(curl_easy_init(), curl_easy_cleanup);
  CURL* handle = owner.get();
  curl_easy_setopt(handle, CURLOPT_URL, url.c_str());
  curl_easy_setopt(handle, CURLOPT_PROTOCOLS_STR, "http,https");
  curl_easy_setopt(handle, CURLOPT_NOSIGNAL, 1L);
  curl_easy_setopt(handle, CURLOPT_TIMEOUT, 5L);
  curl_easy_setopt(handle, CURLOPT_USERAGENT, "tenet");
  curl_easy_setopt(handle, CURLOPT_ERRORBUFFER, cause.data());
  curl_easy_setopt(handle, CURLOPT_WRITEFUNCTION, append);
  curl_easy_setopt(handle, CURLOPT_WRITEDATA, &body);
  // Without TLS, a proxy named in the environment could answer with keys of its own.
  if (!url.starts_with("https://")) curl_easy_setopt(handle, CURLOPT_PROXY, "");
  if (!authority_file.empty()) {
    curl_easy_setopt(handle, CURLOPT_CAINFO, authority_file.c_str());
    curl_easy_setopt(handle, CURLOPT_CAPATH, nullptr);
  }
  const CURLcode code = curl_easy_perform(handle);
  if (body.size() > most_bytes) return fail(Code::bad_reply, "{} is larger than 1 MiB", url);
  if (code != CURLE_OK) {
    return fail(Code::connection_failed, "Cannot fetch {}: {}", url,
                cause[0] != 0 ? cause.data() : curl_easy_strerror(code));
  }
  long status = 0;
  curl_easy_getinfo(handle, CURLINFO_RESPONSE_CODE, &status);
  if (status != 200) return fail(Code::bad_reply, "{} answered with HTTP status {}", url, status);
  return body;
}

}  // namespace tenet::auth
