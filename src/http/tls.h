// The certificate that a server presents, which can be replaced while it runs.
#pragma once

#include <memory>
#include <mutex>
#include <string>

#include "base/failure.h"

struct ssl_ctx_st;

namespace tenet::http {

// All are PEM.
struct TlsSettings {
  std::string chain;
  std::string key;
  // Clients are asked for a certificate of either, but need not have one. Whether one of
  // `own_authority` counts is for the application to say, by its fingerprint.
  std::string own_authority;
  std::string client_authorities;
};

// Safe on any thread.
class TlsSource {
 public:
  // Open connections keep what they began with. After a failure nothing has changed.
  Status replace(const TlsSettings& settings);
  // Null until the first `replace`.
  [[nodiscard]] std::shared_ptr<ssl_ctx_st> current() const;

 private:
  mutable std::mutex mutex_;
  std::shared_ptr<ssl_ctx_st> context_;
};

}  // namespace tenet::http
