// Checks bearer tokens, and keeps the identity provider's keys up to date.
#pragma once

#include <atomic>

#include "auth/token.h"
#include "server/signin/identity.h"
#include "server/signin/settings.h"
#include "server/worker_pool.h"

namespace tenet::server {

// Keys fetched from anywhere else could be anybody's.
Status check_provider_url(std::string_view url);

// Safe on any thread.
class TokenChecker {
 public:
  TokenChecker(const OidcOptions& options, SharedProofs& proofs);

  // A file of keys must be good now. A provider that is down must not keep the registry down too.
  Status start();
  // About once a second.
  void tick();
  void stop();

  void check(const auth::Tag& tag, std::string_view text, Checked then);
  // It changes whenever the keys do.
  [[nodiscard]] uint64_t key_set() const { return version_.load(std::memory_order_acquire); }

 private:
  using Clock = std::chrono::steady_clock;
  using Keys = std::pair<std::shared_ptr<const auth::KeySet>, uint64_t>;

  [[nodiscard]] Keys keys() const;
  Status verdict_on(const auth::Tag& tag, const auth::Token& token);
  [[nodiscard]] bool has_file() const;
  [[nodiscard]] Result<std::string> fetch() const;
  Status load();
  void refresh();

  const OidcOptions& options_;
  SharedProofs& proofs_;
  mutable std::mutex mutex_;
  std::shared_ptr<const auth::KeySet> keys_;
  std::atomic<uint64_t> version_ = 0;
  std::atomic<bool> tick_is_queued_ = false;

  // For the fetcher's one thread.
  std::string text_;
  std::string complaint_;
  Clock::time_point next_refresh_;
  Clock::time_point next_search_;

  WorkerPool fetcher_;
  WorkerPool pool_;
};

}  // namespace tenet::server
