#include <tenet/client.h>

#include "api/config.h"
#include "api/content.h"
#include "client/deprecation.h"
#include "client/transport.h"
#include "json/parse.h"

namespace tenet {
namespace {

struct ModeBody {
  api::Mode mode = api::Mode::read_write;
};

struct Association {
  std::string subject;
};

}  // namespace

namespace api {

constexpr auto members_of(Of<SubjectVersion>) {
  return std::tuple{Member{"subject", &SubjectVersion::subject},
                    Member{"version", &SubjectVersion::version}};
}
constexpr auto members_of(Of<Verdict>) {
  return std::tuple{Member{"is_compatible", &Verdict::compatible},
                    Member{"messages", &Verdict::messages}};
}
constexpr auto members_of(Of<ModeBody>) { return std::tuple{Member{"mode", &ModeBody::mode}}; }
constexpr auto members_of(Of<Association>) {
  return std::tuple{Member{"subject", &Association::subject}};
}

}  // namespace api

namespace {

using client::Request;

template <class T>
Status read_reply(const json::Value& reply, T& out) {
  return api::read(reply, out);
}

Status read_reply(const json::Value& reply, RegisteredSchema& out) {
  std::string guid;
  TENET_TRY(api::read(reply, out.content.attributes));
  TENET_TRY(api::read_member(reply, "schema", out.content.text));
  TENET_TRY(api::read_member(reply, "subject", out.subject));
  TENET_TRY(api::read_member(reply, "version", out.version));
  TENET_TRY(api::read_member(reply, "id", out.id));
  TENET_TRY(api::read_member(reply, "deleted", out.deleted));
  TENET_TRY(api::read_member(reply, "guid", guid));
  out.guid = Guid::parse(guid);
  if (!out.id && out.content.text.empty()) return fail(Code::bad_reply, "it holds no schema");
  return {};
}

Status read_reply(const json::Value& reply, std::vector<RegisteredSchema>& out) {
  if (reply.if_array() == nullptr) return api::detail::wrong_kind(reply, "an array");
  for (const json::Value& item : *reply.if_array()) TENET_TRY(read_reply(item, out.emplace_back()));
  return {};
}

template <class T>
Result<T> read_body(const Request& request, std::string_view body) {
  T out{};
  const Status status =
      json::parse(body).and_then([&](const json::Value& reply) { return read_reply(reply, out); });
  if (status) return out;
  return fail(Code::bad_reply, "The reply to {} {} is not a registry's: {}", request.method(),
              excerpt(*request.target()), status.error().message);
}

template <class T>
Result<T> ask(client::Transport& transport, const Request& request) {
  TENET_ASSIGN(const std::string body, transport.send(request));
  return read_body<T>(request, body);
}

// `complete` fills in what the request knows and the reply leaves out.
template <class Complete = void (*)(RegisteredSchema&)>
Result<RegisteredSchema> ask_schema(
    client::Transport& transport, const Request& request,
    Complete complete = [](RegisteredSchema&) {}) {
  const client::Attempt attempt = transport.exchange(request);
  if (!attempt.reply) return Failure(attempt.reply.error());
  TENET_ASSIGN(RegisteredSchema schema, read_body<RegisteredSchema>(request, *attempt.reply));
  complete(schema);
  if (attempt.deprecation) client::warn_of_deprecation(schema, *attempt.deprecation);
  return schema;
}

Request for_subject(const char* method, std::string_view subject) {
  return Request(method, "/subjects").segment(subject);
}

Request for_version(const char* method, std::string_view subject, int32_t version) {
  Request request = for_subject(method, subject).segment("versions");
  return version == latest_version ? request.segment("latest") : request.segment(version);
}

Request for_id(int32_t id, std::string_view subject) {
  return Request("GET", "/schemas/ids").segment(id).option("subject", subject);
}

Request for_scope(const char* method, std::string_view path, std::string_view subject) {
  Request request(method, path);
  return subject.empty() ? request : request.segment(subject);
}

Request with(Request request, Deleted deleted) {
  return request.flag("deleted", deleted == Deleted::included);
}

Request with(Request request, Deletion deletion) {
  return request.flag("permanent", deletion == Deletion::permanent).at_most_once();
}

Request with(Request request, Inherited inherited) {
  return request.flag("defaultToGlobal", inherited == Inherited::yes);
}

Request with(Request request, const GetOptions& options) {
  return with(request.option("format", options.format), options.deleted);
}

Request with(Request request, const Page& page) {
  if (page.offset != 0) request.query("offset", std::to_string(page.offset));
  return page.limit ? request.query("limit", std::to_string(*page.limit)) : request;
}

Request with(Request request, const ListOptions& options) {
  if (options.subject_prefix) request.query("subjectPrefix", *options.subject_prefix);
  return with(with(request.flag("latestOnly", options.latest_only), options.page), options.deleted);
}

Request with(Request request, const api::Content& content, const RegisterOptions& options) {
  std::string body;
  json::Writer out(body);
  api::write_content(out.begin_object(), content.attributes, content.text);
  api::write_member(out, "id", options.id);
  api::write_member(out, "version", options.version);
  out.end_object();
  request.flag("normalize", options.normalize).flag("force", options.force);
  return request.with_body(std::move(body));
}

}  // namespace

Client::Client(std::shared_ptr<client::Transport> transport) : transport_(std::move(transport)) {}

Result<Client> Client::create(const Properties& properties) {
  TENET_ASSIGN(client::Settings settings, client::Settings::from(properties));
  return Client(std::make_shared<client::Transport>(std::move(settings)));
}

Result<std::vector<Format>> Client::formats() const {
  return ask<std::vector<Format>>(*transport_, Request("GET", "/schemas/types"));
}

Result<std::vector<std::string>> Client::contexts() const {
  return ask<std::vector<std::string>>(*transport_, Request("GET", "/contexts"));
}

Result<std::vector<std::string>> Client::subjects(const ListOptions& options) const {
  return ask<std::vector<std::string>>(*transport_, with(Request("GET", "/subjects"), options));
}

Result<std::vector<RegisteredSchema>> Client::schemas(const ListOptions& options) const {
  return ask<std::vector<RegisteredSchema>>(*transport_, with(Request("GET", "/schemas"), options));
}

Result<std::vector<int32_t>> Client::versions(std::string_view subject, Deleted deleted) const {
  return ask<std::vector<int32_t>>(*transport_,
                                   with(for_subject("GET", subject).segment("versions"), deleted));
}

Result<RegisteredSchema> Client::schema_by_id(int32_t id, std::string_view subject,
                                              const GetOptions& options) const {
  return ask_schema(*transport_, with(for_id(id, subject), options),
                    [&](RegisteredSchema& schema) { schema.id = id; });
}

Result<RegisteredSchema> Client::schema_by_guid(const Guid& guid, const GetOptions& options) const {
  return ask_schema(*transport_,
                    with(Request("GET", "/schemas/guids").segment(guid.text()), options),
                    [&](RegisteredSchema& schema) { schema.guid = guid; });
}

Result<RegisteredSchema> Client::schema_by_version(std::string_view subject, int32_t version,
                                                   const GetOptions& options) const {
  return ask_schema(*transport_, with(for_version("GET", subject, version), options));
}

Result<std::string> Client::schema_text(std::string_view subject, int32_t version,
                                        const GetOptions& options) const {
  client::Attempt attempt =
      transport_->exchange(with(for_version("GET", subject, version).segment("schema"), options));
  // The text does not say which schema it is. The same request for all of it does, and warns.
  if (attempt.deprecation) std::ignore = schema_by_version(subject, version, options);
  return std::move(attempt.reply);
}

Result<RegisteredSchema> Client::latest_with_metadata(std::string_view subject,
                                                      const Properties& properties,
                                                      const GetOptions& options) const {
  Request request = with(for_subject("GET", subject).segment("metadata"), options);
  for (const auto& [key, value] : properties) request.query("key", key).query("value", value);
  return ask_schema(*transport_, request);
}

Result<RegisteredSchema> Client::look_up(std::string_view subject, const api::Content& content,
                                         const LookupOptions& options) const {
  const Request request = with(for_subject("POST", subject), options.deleted);
  return ask_schema(*transport_, with(request, content, {.normalize = options.normalize}));
}

Result<std::vector<std::string>> Client::subjects_of(int32_t id, std::string_view subject,
                                                     Deleted deleted) const {
  return ask<std::vector<std::string>>(*transport_,
                                       with(for_id(id, subject).segment("subjects"), deleted));
}

Result<std::vector<SubjectVersion>> Client::versions_of(int32_t id, std::string_view subject,
                                                        Deleted deleted) const {
  return ask<std::vector<SubjectVersion>>(*transport_,
                                          with(for_id(id, subject).segment("versions"), deleted));
}

Result<std::vector<int32_t>> Client::referenced_by(std::string_view subject, int32_t version,
                                                   const Page& page) const {
  return ask<std::vector<int32_t>>(
      *transport_, with(for_version("GET", subject, version).segment("referencedby"), page));
}

Result<RegisteredSchema> Client::register_schema(std::string_view subject,
                                                 const api::Content& content,
                                                 const RegisterOptions& options) const {
  const Request request = with(for_subject("POST", subject).segment("versions"), content, options);
  return ask_schema(*transport_, request, [&](RegisteredSchema& schema) {
    schema.subject = subject;
    // Older registries answer with the ID alone.
    if (schema.content.text.empty()) schema.content = content;
  });
}

Result<Verdict> Client::check_compatibility(std::string_view subject, const api::Content& content,
                                            const CompatibilityOptions& options) const {
  Request request = Request("POST", "/compatibility/subjects").segment(subject).segment("versions");
  if (options.version) request.segment(*options.version);
  return ask<Verdict>(
      *transport_, with(request.flag("verbose", true), content, {.normalize = options.normalize}));
}

Result<std::vector<int32_t>> Client::delete_subject(std::string_view subject,
                                                    Deletion deletion) const {
  return ask<std::vector<int32_t>>(*transport_, with(for_subject("DELETE", subject), deletion));
}

Result<int32_t> Client::delete_version(std::string_view subject, int32_t version,
                                       Deletion deletion) const {
  return ask<int32_t>(*transport_, with(for_version("DELETE", subject, version), deletion));
}

Result<api::Config> Client::config(std::string_view subject, Inherited inherited) const {
  return ask<api::Config>(*transport_, with(for_scope("GET", "/config", subject), inherited));
}

Status Client::update_config(std::string_view subject, const api::Config& changes) const {
  std::string body;
  json::Writer out(body);
  api::ConfigUpdate::write_reply(out, changes);
  TENET_TRY(transport_->send(for_scope("PUT", "/config", subject).with_body(std::move(body))));
  return {};
}

Result<api::Config> Client::delete_config(std::string_view subject) const {
  return ask<api::Config>(*transport_, for_scope("DELETE", "/config", subject));
}

Result<api::Mode> Client::mode(std::string_view subject, Inherited inherited) const {
  return ask<ModeBody>(*transport_, with(for_scope("GET", "/mode", subject), inherited))
      .map([](ModeBody body) { return body.mode; });
}

Status Client::set_mode(std::string_view subject, api::Mode mode, ModeOptions options) const {
  Request request = for_scope("PUT", "/mode", subject).flag("force", options.force);
  TENET_TRY(transport_->send(request.with_body(api::to_json(ModeBody{mode}))));
  return {};
}

Result<api::Mode> Client::delete_mode(std::string_view subject) const {
  return ask<ModeBody>(*transport_, for_scope("DELETE", "/mode", subject)).map([](ModeBody body) {
    return body.mode;
  });
}

Result<std::vector<std::string>> Client::associated_subjects(std::string_view topic,
                                                             std::string_view type,
                                                             std::string_view cluster) const {
  Request request = Request("GET", "/associations/resources").segment(cluster).segment(topic);
  request.query("resourceType", "topic").query("associationType", type);
  TENET_ASSIGN(auto associations, ask<std::vector<Association>>(*transport_, request));
  std::vector<std::string> subjects;
  subjects.reserve(associations.size());
  for (Association& association : associations) subjects.push_back(std::move(association.subject));
  return subjects;
}

}  // namespace tenet
