#include "server/signin/recogniser.h"

#include "base/clock.h"

namespace tenet::server {
namespace {

using registry::State;

Failure refuse(std::string_view reason) { return fail(Code::credentials_refused, "{}", reason); }

std::optional<std::string_view> after_scheme(std::string_view header, std::string_view scheme) {
  if (!equals_ignoring_case(header.substr(0, header.find(' ')), scheme)) return std::nullopt;
  return trim(header.substr(scheme.size()));
}

Identity identity_of(const Session& session, const State& state) {
  const auto* user = state.users.find(session.name);
  return {session.name, Method::session, user != nullptr && (*user)->superuser, session.expires_ms};
}

Result<Identity> by_certificate(const http::Request& request, const State& state) {
  const auto* user = state.users.find(request.certificate_name);
  if (user != nullptr && (*user)->certificate == request.certificate_fingerprint) {
    return Identity{(*user)->name, Method::certificate, (*user)->superuser};
  }
  if (request.certificate_subject.empty()) {
    return refuse("The client certificate is not, or is no longer, one that may sign in");
  }
  return Identity{request.certificate_subject, Method::certificate};
}

}  // namespace

Recogniser::Recogniser(const AccessSettings& settings, const store::Published& states,
                       size_t threads)
    : settings_(settings), passwords_(states, proofs_, (threads + 1) / 2) {
  if (!settings.oidc.issuer.empty()) tokens_.emplace(settings.oidc, proofs_);
}

void Recogniser::tick() {
  passwords_.tick();
  if (tokens_) tokens_->tick();
}

void Recogniser::stop() {
  passwords_.stop();
  if (tokens_) tokens_->stop();
}

Result<Identity> Recogniser::recognise(const http::Request& request, const Channel& channel,
                                       const State& state) {
  if (!request.authorization.empty()) {
    if (channel.is_private()) return by_header(request.authorization, state);
    return fail(Code::forbidden,
                "Credentials are not accepted over plain HTTP, except on loopback: use https "
                "(settings tls and tls-proxies)");
  }
  if (!request.cookie.empty() && channel.is_private()) {
    if (const std::optional<Session> session = find_session(request.cookie, settings_, state)) {
      // A page of another site can make a browser send the cookie, but not this header.
      const bool only_reads = request.method == "GET" || request.method == "HEAD";
      if (only_reads || !request.intent.empty()) return identity_of(*session, state);
      return fail(Code::forbidden, "With a session cookie, {} needs the header X-Tenet-Intent",
                  request.method);
    }
  }
  // A proxy's own certificate says nothing of its clients.
  if (request.certificate_fingerprint.empty() || channel.is_proxied) return Identity();
  return by_certificate(request, state);
}

Result<Identity> Recogniser::by_header(std::string_view header, const State& state) {
  // A thread serves one node, and what it remembers is tested against the state at every use.
  thread_local Proofs remembered;
  const auth::Tag tag = auth::Tag::of(header);
  if (const Proof* proof = remembered.find(tag)) {
    if (std::optional<Identity> identity = by_proof(*proof, state)) return std::move(*identity);
  }
  if (std::optional<Proof> proof = proofs_.find(tag)) {
    if (std::optional<Identity> identity = by_proof(*proof, state)) {
      remembered.keep(tag, std::move(*proof));
      return std::move(*identity);
    }
  }
  return fail(Code::need_facts, "");
}

std::optional<Identity> Recogniser::by_proof(const Proof& proof, const State& state) const {
  if (proof.user == nullptr) {
    if (!tokens_ || proof.key_set != tokens_->key_set() || proof.expires_ms <= wall_time_ms())
      return {};
    return Identity{.name = proof.name, .method = Method::token, .expires_ms = proof.expires_ms};
  }
  const auto* user = state.users.find(proof.name);
  if (user == nullptr || (*user != proof.user && (*user)->verifier != proof.user->verifier)) {
    return {};
  }
  return Identity{proof.name, Method::password, (*user)->superuser};
}

void Recogniser::check(const http::Request& request, const std::string& address, Checked then) {
  const std::string_view header = request.authorization;
  const auth::Tag tag = auth::Tag::of(header);
  if (const auto encoded = after_scheme(header, "Basic")) {
    Result<Login> login = Login::parse(*encoded);
    if (!login) return then(Failure(login.error()));
    return passwords_.check(tag, std::move(*login), address, std::move(then));
  }
  const auto token = after_scheme(header, "Bearer");
  if (!token) return then(refuse("The Authorization header must start with Basic or Bearer"));
  if (!tokens_) return then(refuse("This registry takes no bearer tokens (setting oidc-issuer)"));
  tokens_->check(tag, *token, std::move(then));
}

std::string claimed_name(const http::Request& request, const State& state) {
  std::string name = request.certificate_name;
  if (!request.authorization.empty()) {
    const auto encoded = after_scheme(request.authorization, "Basic");
    name = Login::parse(encoded.value_or("")).value_or(Login()).name;
  }
  return state.users.find(name) != nullptr ? name : "";
}

}  // namespace tenet::server
