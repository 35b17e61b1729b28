// Who a credential showed someone to be, and the memory of credentials already checked.
#pragma once

#include <chrono>
#include <functional>
#include <memory>
#include <mutex>
#include <unordered_map>

#include "api/access.h"
#include "auth/secret.h"

namespace tenet::server {

enum class Method { password, certificate, token, session };

constexpr auto names_of(Method) {
  return std::to_array<std::string_view>({"password", "certificate", "token", "session"});
}

struct Identity {
  std::string name;  // Empty for nobody.
  Method method = Method::password;
  bool superuser = false;
  int64_t expires_ms = 0;  // 0 for never.
};

// A token's name starts with this, and a foreign certificate's holds `=`. A user's can do neither.
constexpr std::string_view token_prefix = "oidc:";

// What the slow check of an Authorization header found, and what that rested on.
struct Proof {
  std::string name;
  std::shared_ptr<const api::User> user;  // For a password: the record that it matched.
  uint64_t key_set = 0;                   // For a token: which version of the provider's keys.
  int64_t expires_ms = 0;
};

// By the tag of the header. For one thread.
class Proofs {
 public:
  [[nodiscard]] const Proof* find(const auth::Tag& tag) const {
    const auto found = proofs_.find(tag);
    return found == proofs_.end() ? nullptr : &found->second;
  }
  void keep(const auth::Tag& tag, Proof proof);

 private:
  std::unordered_map<auth::Tag, Proof, auth::Tag::Hash> proofs_;
};

// Safe on any thread.
class SharedProofs {
 public:
  [[nodiscard]] std::optional<Proof> find(const auth::Tag& tag) const;
  void keep(const auth::Tag& tag, Proof proof);

 private:
  mutable std::mutex mutex_;
  Proofs proofs_;
};

// The end of a slow check, on any thread. Success means only "look again".
using Checked = std::function<void(Status)>;

}  // namespace tenet::server
