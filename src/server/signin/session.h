// A browser's session. The cookie holds all of it, signed with a key that every node has, so
// signing in stores nothing; only signing out does.
#pragma once

#include "registry/state.h"
#include "server/signin/identity.h"
#include "server/signin/settings.h"

namespace tenet::server {

constexpr std::string_view session_cookie = "tenet_session";
// The name of the secret that signs it.
constexpr std::string_view signing_key_name = "session-key";

struct Session {
  std::string name;
  std::string id;
  int64_t expires_ms = 0;

  // It never outlasts the token that began it.
  static Session begin(const Identity& identity, const AccessSettings& settings);

  // It is good only until the user's credential changes.
  [[nodiscard]] Result<std::string> cookie(const AccessSettings& settings,
                                           const registry::State& state) const;
  // The record that ends it before its time.
  [[nodiscard]] registry::Record ending(const registry::State& state) const;
};

// The session of a Cookie header, unless it has ended.
std::optional<Session> find_session(std::string_view cookies, const AccessSettings& settings,
                                    const registry::State& state);

}  // namespace tenet::server
