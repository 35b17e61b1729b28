// Hashes passwords on a few threads of low priority, so that no number of guesses can slow those
// who have signed in. Addresses take turns, and so do the names tried from each.
#pragma once

#include <atomic>

#include "server/signin/identity.h"
#include "server/signin/turns.h"
#include "server/worker_pool.h"
#include "store/published.h"

namespace tenet::server {

struct Login {
  std::string name;
  std::string password;

  // What follows `Basic` in the header.
  static Result<Login> parse(std::string_view encoded);
};

// Safe on any thread.
class PasswordChecker {
 public:
  PasswordChecker(const store::Published& states, SharedProofs& proofs, size_t threads);

  // Requests with the same tag share one hash.
  void check(const auth::Tag& tag, Login login, const std::string& address, Checked then);
  // About once a second.
  void tick();
  void stop() { pool_.stop(); }

  [[nodiscard]] uint64_t hashes() const { return hashes_; }

 private:
  struct Attempt {
    Login login;
    std::vector<Checked> waiting;
  };

  void check_next();
  Status verdict_on(const auth::Tag& tag, const Login& login);
  // With the lock held.
  std::vector<Checked> release(const auth::Tag& tag);

  const store::Published& states_;
  SharedProofs& proofs_;
  std::atomic<uint64_t> hashes_ = 0;

  std::mutex mutex_;
  std::unordered_map<auth::Tag, Attempt, auth::Tag::Hash> attempts_;  // Queued, or being hashed.
  Turns<Turns<Line<auth::Tag>>> queue_;
  size_t waiting_ = 0;
  // Answered at the next tick: told at once, they would ask again as fast as the server can reply.
  std::vector<Checked> turned_away_;
  WorkerPool pool_;
};

}  // namespace tenet::server
