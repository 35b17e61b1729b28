// All that the server reads of a request before a rule sees it: HTTP, the target, subject names,
// the headers of sign-in and forwarding, JSON, and every kind of body. The input is a connection.
#include "api/association_requests.h"
#include "api/config.h"
#include "api/user_requests.h"
#include "auth/token.h"
#include "base/percent.h"
#include "fuzz/expect.h"
#include "fuzz/targets.h"
#include "http/request_reader.h"
#include "http/url.h"
#include "json/parse.h"
#include "registry/plan.h"
#include "registry/search_terms.h"
#include "registry/transfer/hold.h"
#include "registry/transfer/import.h"
#include "server/cluster/ticket.h"
#include "server/media_type.h"
#include "server/search_words.h"
#include "server/signin/password_checker.h"
#include "server/signin/session.h"

namespace tenet::fuzz {
namespace {

// The requests of a connection whose bytes come `step` at a time.
std::vector<http::Request> read_requests(std::string_view bytes, size_t step) {
  const Limits limits{.request_bytes = 3'000, .header_bytes = 2'000};
  http::Request request;
  http::RequestReader reader(request, limits);
  std::vector<http::Request> complete;
  while (!bytes.empty()) {
    const std::span<char> space = reader.space();
    const size_t count = bytes.copy(space.data(), std::min(step, space.size()));
    bytes.remove_prefix(count);
    reader.received(count);
    while (reader.parse() == http::RequestReader::Progress::complete) {
      if (request.fault) return complete;
      complete.push_back(request);
      reader.next();
    }
  }
  return complete;
}

void check_name(std::string_view text) {
  const registry::SubjectName name(text);
  std::ignore = registry::SubjectName::for_context(text);
  if (name.validate_as_scope() || name.validate_as_subject()) {
    expect_same(registry::SubjectName(name.text()).text(), name.text(), "a name has one spelling");
  }
  if (const std::optional<Guid> guid = Guid::parse(text)) {
    expect(Guid::parse(guid->text()) == guid, "a GUID survives its text");
  }
}

void check_target(std::string_view text) {
  http::Target target;
  if (!target.parse(text)) return;
  for (const std::string_view segment : target.segments) {
    expect(is_valid_utf8(segment), "a segment is UTF-8");
    check_name(segment);
  }
  for (const auto& [name, value] : target.query) {
    http::Target again;
    expect_ok(again.parse("/?q=" + percent_encoded(value)), "an encoded value is read");
    expect_same(again.query.at(0).value, value, "a value survives its encoding");
    if (name != "q") continue;
    if (const auto words = server::SearchWord::all_of(value)) {
      for (const server::SearchWord& word : *words) {
        expect(word.find_in(value).has_value(), "a search finds its own words");
      }
    }
  }
}

void check_credentials(const http::Request& request) {
  const std::string_view given =
      std::string_view(request.authorization).substr(request.authorization.find(' ') + 1);
  if (const Result<server::Login> login = server::Login::parse(given)) {
    expect(login->name.find(':') == std::string::npos, "a name ends at the first colon");
  }
  // Mutations of Base64 seldom leave JSON, so the body stands in for the encoded parts too.
  const std::string encoded = auth::to_base64(request.body, auth::Base64::url);
  const Result<auth::KeySet> keys = auth::KeySet::parse(request.body);
  for (const std::string& text : {std::string(given), fmt::format("{0}.{0}.{1}", encoded, given)}) {
    const Result<auth::Token> token = auth::Token::parse(text);
    if (token && keys) expect(!token->verify(*keys, {"i", "a"}, {}), "a token cannot be made up");
  }

  static const server::AccessSettings settings;
  registry::State state;
  std::vector<registry::Change> changes;
  const registry::Entry key{std::string(registry::secret_kind),
                            std::string(server::signing_key_name), R"("key")"};
  registry::apply(state, registry::PutExtra{key}, changes);
  expect(!find_session(request.cookie, settings, state), "a session cannot be made up");
  if (const Result<server::Ticket> ticket = server::Ticket::read(request)) {
    expect(!ticket->is_signed("key", request), "a ticket cannot be made up");
  }
}

void check_headers(http::Request request) {
  for (const std::string* echoed :
       {&request.request_id, &request.origin, &request.preflight_headers}) {
    expect(echoed->find_first_of("\r\n") == std::string::npos, "a header has no line break");
  }
  std::ignore = server::negotiate(request.accept);
  std::ignore = server::check_content_type(request.content_type);
  std::ignore = http::is_loopback_host(http::split_authority(request.host).host);

  const server::Network proxy = server::Network::parse(request.host).value_or(server::Network());
  request.peer_address = "10.0.0.1";
  const server::Channel channel = server::channel_of(request, {&proxy, 1});
  expect(channel.is_proxied || channel.address == request.peer_address,
         "only proxies are believed");
  if (!(request.authorization + request.cookie + request.forwarded).empty()) {
    check_credentials(request);
  }
}

template <class T>
void check_codec(const json::Value& body) {
  const Result<T> read = api::read_as<T>(body);
  if (!read) return;
  const auto reread = [](const std::string& text) {
    return api::to_json(
        expect_ok(json::parse(text).and_then(api::read_as<T>), "a written body is read"));
  };
  // An empty member is not written, and so comes back as its default. Handlers refuse it first.
  const std::string text = reread(api::to_json(*read));
  expect_same(reread(text), text, "a body survives its JSON");
}

template <class T>
void check_own_codec(const json::Value& body) {
  const Result<T> read = T::from_json(body);
  if (!read) return;
  const std::string text = read->to_json();
  const T again = expect_ok(json::parse(text).and_then(T::from_json), "a written plan is read");
  expect_same(again.to_json(), text, "a plan survives its JSON");
}

template <class... Requests>
void read_as_each(const json::Value& body) {
  ((std::ignore = Requests::from_json(body)), ...);
}

void check_body(const json::Value& body) {
  if (const auto request = api::SchemaRequest::from_json(body)) {
    const auto& [attributes, text] = request->content;
    std::ignore = api::validate(attributes.rule_set);
    std::ignore = api::guid_of(attributes, text);
    expect(registry::shape_of(attributes, text) != 0, "a shape is never zero");
    const auto stored = make_ref<registry::Body>(attributes, text);
    expect_same(stored->text(), text, "a schema's text survives being kept");
    std::ignore = search_terms_of(*stored);
  }
  if (const auto update = api::ConfigUpdate::from_json(body)) std::ignore = update->applied_to({});
  if (const auto request = api::AssociationRequest::from_json(body)) {
    std::ignore = validate(*request, false);
  }
  read_as_each<api::TagRequest, api::ModeUpdate, api::MutateBatch, api::QueryBatch, api::NewUser,
               api::AclRequest, registry::Transfer, registry::ImportBatch>(body);
  check_codec<api::Config>(body);
  check_codec<api::Attributes>(body);
  check_codec<api::AclRequest>(body);
  check_codec<api::Annotation>(body);
  check_own_codec<registry::PlanRequest>(body);
  check_own_codec<registry::Plan>(body);
}

void check_json(std::string_view text) {
  const Result<json::Value> lenient = json::parse(text, {.comments = true, .non_finite = true});
  const Result<json::Value> value = json::parse(text);
  if (!value) return;
  expect(lenient && *lenient == *value, "leniency changes nothing that is strictly JSON");
  const std::string written = json::to_text(*value);
  expect(is_valid_utf8(written), "written JSON is UTF-8");
  expect(expect_ok(json::parse(written), "written JSON parses") == *value,
         "JSON survives its text");
  check_body(*value);
}

}  // namespace

void requests(std::string_view input) {
  // What follows the headers counts as the body, so that a mutation need not mend its length.
  const size_t blank_line = input.find("\r\n\r\n");
  const std::string_view tail = blank_line == input.npos ? input : input.substr(blank_line + 4);
  check_json(tail);

  std::vector<http::Request> whole = read_requests(input, input.size());
  const std::vector<http::Request> dribbled =
      read_requests(input, input.size() < 100 ? 1 : 1 + input.size() % 61);
  // A limit on lines may be noticed only while they are incomplete, so either may end sooner.
  for (size_t i = 0; i < std::min(whole.size(), dribbled.size()); ++i) {
    expect_same(whole[i].target + whole[i].host + whole[i].body,
                dribbled[i].target + dribbled[i].host + dribbled[i].body,
                "how bytes arrive does not change a request");
  }
  if (whole.empty()) return;
  check_target(whole[0].target);
  whole[0].body = tail;
  check_headers(std::move(whole[0]));
}

}  // namespace tenet::fuzz
