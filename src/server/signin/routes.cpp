// A browser's session, and the certificate that clients should trust.
#include "base/clock.h"
#include "server/signin/parts.h"

namespace tenet::server {
namespace {

using registry::Transaction;

SignIn::Parts& parts_of(const Call& call) { return call.node().sign_in->parts(); }

Status describe(Call& call, const Transaction& txn, const Identity& identity) {
  const bool has_name = !call.caller.name.empty();
  call.response().add_header("Cache-Control", "no-store");
  json::Writer out = call.out();
  out.begin_object().key("signIn").boolean(call.node().settings.auth);
  api::write_member(out, "name", call.caller.name);
  out.key("administrator").boolean(has_name && txn.may_administer());
  if (!identity.name.empty()) api::write_member(out, "method", identity.method);
  if (identity.expires_ms > 0) api::write_member(out, "expires", identity.expires_ms);
  out.end_object();
  return {};
}

Status show_session(Call& call, Transaction& txn) {
  if (!call.node().settings.auth) return describe(call, txn, {});
  TENET_ASSIGN(const Identity identity, parts_of(call).identity(call, txn.state()));
  return describe(call, txn, identity);
}

// A session cannot beget another, or it need never end. A certificate has no need of one.
Status begin_session(Call& call, Transaction& txn) {
  SignIn::Parts& parts = parts_of(call);
  TENET_ASSIGN(Identity identity, parts.identity(call, txn.state()));
  if (identity.method == Method::password || identity.method == Method::token) {
    const Session session = Session::begin(identity, parts.settings);
    TENET_ASSIGN(const std::string cookie, session.cookie(parts.settings, txn.state()));
    parts.set_cookie(call, cookie, (session.expires_ms - wall_time_ms() + 999) / 1000);
    identity.method = Method::session;
    identity.expires_ms = session.expires_ms;
  }
  return describe(call, txn, identity);
}

Status sign_out(Call& call, Transaction& txn) {
  const auto session =
      find_session(call.request().cookie, access_settings(call.node()), txn.state());
  if (session) txn.add(session->ending(txn.state()));
  call.response().status = 204;
  return {};
}

Result<auth::Trust> trust_of(const Call& call) {
  TENET_ASSIGN(const auto tls, parts_of(call).tls());
  if (!tls->trust.pem.empty()) return tls->trust;
  return fail(Code::not_configured,
              "The CA of this registry's certificate is not known to it (setting tls-ca). For a "
              "public CA, clients need no file");
}

Status show_trust(Call& call, Transaction&) {
  TENET_ASSIGN(const auth::Trust trust, trust_of(call));
  json::Writer out = call.out();
  out.begin_object().key("pem").string(trust.pem).key("fingerprint").string(trust.fingerprint);
  out.key("truststorePassword").string(auth::usual_truststore_password).end_object();
  return {};
}

Status attach(Call& call, std::string_view name, std::string_view type, std::string content) {
  http::Response& response = call.response();
  response.add_header("Content-Disposition", fmt::format(R"(attachment; filename="{}")", name));
  response.content_type = type;
  response.body = std::move(content);
  return {};
}

Status download_pem(Call& call, Transaction&) {
  TENET_ASSIGN(auth::Trust trust, trust_of(call));
  return attach(call, "ca.pem", "application/x-pem-file", std::move(trust.pem));
}

Status download_truststore(Call& call, Transaction&) {
  TENET_TRY(trust_of(call));
  TENET_ASSIGN(const auto tls, parts_of(call).tls());
  return attach(call, "truststore.p12", "application/x-pkcs12", tls->truststore);
}

}  // namespace

Routes sign_in_routes() {
  using enum Effect;
  using enum Route::Start;
  constexpr Permission open = Permission::open;
  constexpr Route::Kind document = Route::Kind::document;
  static constexpr Route routes[] = {
      {"GET", session_path, show_session, open, reads, at_once},
      {"POST", session_path, begin_session, Permission::signed_in, reads, at_once},
      {"DELETE", session_path, sign_out, Permission::signed_in, writes, at_once,
       Route::Kind::sign_out},
      {"GET", "/tenet/v1/certs", show_trust, open, reads, at_once},
      {"GET", "/tenet/v1/certs/ca.pem", download_pem, open, reads, at_once, document},
      {"GET", "/tenet/v1/certs/truststore.p12", download_truststore, open, reads, at_once,
       document},
  };
  return routes;
}

}  // namespace tenet::server
