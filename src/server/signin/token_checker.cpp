#include "server/signin/token_checker.h"

#include <spdlog/spdlog.h>

#include "auth/download.h"
#include "http/url.h"
#include "json/parse.h"
#include "server/signin/small_file.h"

namespace tenet::server {
namespace {

// Between requests to the provider, however many tokens name keys that it never had.
constexpr std::chrono::seconds least_pause(5);

Failure too_many_tokens() {
  return fail(Code::unavailable, "Too many tokens are waiting; try again");
}

Result<std::string> discover_keys(const OidcOptions& options) {
  const std::string url = options.issuer.substr(0, options.issuer.find_last_not_of('/') + 1) +
                          "/.well-known/openid-configuration";
  TENET_ASSIGN(const std::string text, auth::download(url, options.authority_file));
  const json::Value document = json::parse(text).value_or(json::Value());
  std::string issuer;
  std::string keys;
  if (!api::read_member(document, "issuer", issuer) || issuer != options.issuer ||
      !api::read_member(document, "jwks_uri", keys) || keys.empty()) {
    return fail(Code::bad_reply, "{} does not give the jwks_uri of the issuer {}", url,
                options.issuer);
  }
  TENET_TRY(check_provider_url(keys));
  return keys;
}

}  // namespace

Status check_provider_url(std::string_view url) {
  const std::string_view place = http::authority_of(url);
  const bool is_local =
      place.find('@') == place.npos && http::is_loopback_host(http::split_authority(place).host);
  if (url.starts_with("https://") || (url.starts_with("http://") && is_local)) return {};
  return fail(Code::invalid_setting, "Keys are fetched only over https, or from loopback: not {}",
              api::to_json(excerpt(url)));
}

TokenChecker::TokenChecker(const OidcOptions& options, SharedProofs& proofs)
    : options_(options),
      proofs_(proofs),
      fetcher_("tenet-keys", Urgency::patient, 1),
      pool_("tenet-token", Urgency::background, 1) {}

Status TokenChecker::start() {
  if (has_file()) return load();
  TENET_TRY(check_provider_url(options_.keys.empty() ? options_.issuer : options_.keys));
  tick();
  return {};
}

void TokenChecker::tick() {
  if (tick_is_queued_.exchange(true)) return;
  fetcher_.run([this] {
    if (has_file() || Clock::now() >= next_refresh_) refresh();
    tick_is_queued_ = false;
  });
}

void TokenChecker::stop() {
  pool_.stop();
  fetcher_.stop();
}

void TokenChecker::check(const auth::Tag& tag, std::string_view text, Checked then) {
  if (pool_.is_full()) return then(too_many_tokens());
  pool_.run([this, tag, text = std::string(text), then = std::move(then)] {
    Result<auth::Token> token = auth::Token::parse(text);
    if (!token) return then(Failure(token.error()));
    const auto known = keys().first;
    if (known != nullptr && known->may_hold(token->key_id())) return then(verdict_on(tag, *token));

    // The provider may have a new key. Only such tokens wait for its answer.
    if (fetcher_.is_full()) return then(too_many_tokens());
    fetcher_.run([this, tag, then, parsed = std::move(*token)] {
      const auto held = keys().first;
      if ((held == nullptr || !held->may_hold(parsed.key_id())) && Clock::now() >= next_search_) {
        refresh();
        if (!has_file()) next_search_ = Clock::now() + least_pause;
      }
      then(verdict_on(tag, parsed));
    });
  });
}

TokenChecker::Keys TokenChecker::keys() const {
  const std::lock_guard lock(mutex_);
  return {keys_, version_};
}

Status TokenChecker::verdict_on(const auth::Tag& tag, const auth::Token& token) {
  using namespace std::chrono;
  const auto [held, version] = keys();
  if (held == nullptr) {
    return fail(Code::unavailable, "The identity provider's keys cannot be fetched; try again");
  }
  const auth::TokenPolicy policy{options_.issuer, options_.audience, options_.name_claim};
  TENET_ASSIGN(const auth::Bearer bearer, token.verify(*held, policy, system_clock::now()));
  proofs_.keep(tag, {.name = std::string(token_prefix) + bearer.name,
                     .key_set = version,
                     .expires_ms = floor<milliseconds>(bearer.expires.time_since_epoch()).count()});
  return {};
}

bool TokenChecker::has_file() const {
  return !options_.keys.empty() && options_.keys.find("://") == std::string::npos;
}

Result<std::string> TokenChecker::fetch() const {
  if (has_file()) return read_small_file(options_.keys);
  TENET_ASSIGN(const std::string url,
               options_.keys.empty() ? discover_keys(options_) : options_.keys);
  return auth::download(url, options_.authority_file);
}

Status TokenChecker::load() {
  TENET_ASSIGN(std::string text, fetch());
  if (text == text_ && !text.empty()) return {};
  Result<auth::KeySet> parsed = auth::KeySet::parse(text);
  if (!parsed) {
    return fail(Code::bad_reply, "The key set of {} is unusable: {}",
                options_.keys.empty() ? options_.issuer : options_.keys, parsed.error().message);
  }
  text_ = std::move(text);
  spdlog::info("Loaded the keys of {}", options_.issuer);
  const std::lock_guard lock(mutex_);
  keys_ = std::make_shared<const auth::KeySet>(std::move(*parsed));
  version_.fetch_add(1, std::memory_order_release);
  return {};
}

void TokenChecker::refresh() {
  const Status loaded = load();
  next_refresh_ = Clock::now() + (loaded ? options_.refresh : least_pause);
  const std::string complaint = loaded ? "" : loaded.error().message;
  if (std::exchange(complaint_, complaint) != complaint && !loaded) {
    spdlog::warn("The keys for tokens stay as they were. {}", complaint);
  }
}

}  // namespace tenet::server
