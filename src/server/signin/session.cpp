#include "server/signin/session.h"

#include <algorithm>

#include "base/clock.h"
#include "json/parse.h"

namespace tenet::server {
namespace {

using registry::State;

constexpr std::string_view signed_out_kind = "signed-out";
constexpr size_t most_ended_sessions = 64;
// A few, since a browser may also hold one that a neighbouring site has set.
constexpr int most_cookies = 4;

// One caller's sessions that were ended, and have not yet expired.
struct SignedOut {
  api::StringMap<int64_t> expiries;
  int64_t expiring_by = 0;  // All that expire by then have ended too.
};

constexpr auto members_of(api::Of<SignedOut>) {
  return std::tuple{api::Member{"expiries", &SignedOut::expiries},
                    api::Member{"expiringBy", &SignedOut::expiring_by}};
}

SignedOut signed_out(const State& state, const std::string& name) {
  const std::string* text = state.extra(signed_out_kind, name);
  if (text == nullptr) return {};
  return json::parse(*text).and_then(api::read_as<SignedOut>).value_or(SignedOut());
}

// A cookie is NAME.ID.EXPIRY.SIGNATURE.
std::optional<Session> read_cookie(std::string_view cookie, const AccessSettings& settings,
                                   const State& state) {
  const std::vector<std::string_view> parts = split(cookie, '.');
  if (parts.size() != 4) return std::nullopt;
  Session session{.name = auth::from_base64(parts[0], auth::Base64::url).value_or(""),
                  .id = std::string(parts[1]),
                  .expires_ms = parse_integer<int64_t>(parts[2]).value_or(0)};
  const Result<std::string> genuine = session.cookie(settings, state);
  if (!genuine || !auth::equals_in_constant_time(*genuine, cookie)) return std::nullopt;
  const SignedOut ended = signed_out(state, session.name);
  if (session.expires_ms <= std::max(wall_time_ms(), ended.expiring_by) ||
      ended.expiries.contains(session.id)) {
    return std::nullopt;
  }
  return session;
}

}  // namespace

Session Session::begin(const Identity& identity, const AccessSettings& settings) {
  const int64_t latest =
      wall_time_ms() + std::chrono::milliseconds(settings.session_timeout).count();
  return {.name = identity.name,
          .id = auth::random_text(12),
          .expires_ms = identity.expires_ms > 0 ? std::min(identity.expires_ms, latest) : latest};
}

Result<std::string> Session::cookie(const AccessSettings& settings, const State& state) const {
  const std::string* key = state.extra(registry::secret_kind, signing_key_name);
  if (key == nullptr) return fail(Code::unavailable, "Sign-in is not set up yet; try again");
  // No session begins on an empty verifier, so removing the user ends it too.
  const auto* user = state.users.find(name);
  const std::string basis = name.starts_with(token_prefix)
                                ? settings.oidc.issuer + ' ' + settings.oidc.audience
                                : (user != nullptr ? (*user)->verifier : "");
  const std::string content =
      fmt::format("{}.{}.{}", auth::to_base64(name, auth::Base64::url), id, expires_ms);
  return content + '.' + auth::signature(*key, {content, basis});
}

registry::Record Session::ending(const State& state) const {
  SignedOut ended = signed_out(state, name);
  std::erase_if(ended.expiries,
                [now = wall_time_ms()](const auto& each) { return each.second <= now; });
  ended.expiries[id] = expires_ms;
  // The record stays small at the price of ending the caller's oldest sessions too.
  if (ended.expiries.size() > most_ended_sessions) {
    const auto oldest =
        std::ranges::min_element(ended.expiries, {}, [](const auto& each) { return each.second; });
    ended.expiring_by = std::max(ended.expiring_by, oldest->second);
    ended.expiries.erase(oldest);
  }
  return registry::PutExtra{{std::string(signed_out_kind), name, api::to_json(ended)}};
}

std::optional<Session> find_session(std::string_view cookies, const AccessSettings& settings,
                                    const State& state) {
  int tried = 0;
  for (const std::string_view cookie : split(cookies, ';')) {
    const size_t equals = cookie.find('=');
    if (equals == cookie.npos || trim(cookie.substr(0, equals)) != session_cookie) continue;
    if (++tried > most_cookies) break;
    if (auto found = read_cookie(trim(cookie.substr(equals + 1)), settings, state)) return found;
  }
  return std::nullopt;
}

}  // namespace tenet::server
