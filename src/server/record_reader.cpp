#include "server/record_reader.h"

#include <tenet/serde/provider.h>

#include "api/association.h"
#include "auth/secret.h"
#include "registry/configure.h"
#include "registry/usage.h"
#include "serde/core/framing.h"
#include "server/printable.h"

namespace tenet::server {
namespace {

using registry::Found;
using registry::SubjectName;
using serde::Role;

constexpr size_t shown_raw_bytes = 64 << 10;
constexpr size_t shown_text_bytes = 256 << 10;
// For a whole page.
constexpr size_t most_decoded_bytes = 32 << 20;
constexpr std::chrono::seconds decoding_time(5);

bool is_text(std::string_view bytes) {
  const auto is_control = [](uint8_t c) { return c < ' ' && c != '\t' && c != '\n' && c != '\r'; };
  return std::ranges::none_of(bytes, is_control) && is_valid_utf8(bytes);
}

}  // namespace

// The registry's own state, as far as the caller may read it.
class RecordReader::Schemas final : public serde::SchemaProvider {
 public:
  Schemas(registry::Transaction& txn, SubjectName subject)
      : txn_(txn), subject_(std::move(subject)) {}

  // The topic's own subject is preferred, and says in which context an ID was issued.
  [[nodiscard]] Result<Found> locate(const serde::SchemaId& id) const {
    if (const Guid* guid = std::get_if<Guid>(&id)) {
      for (const auto& [key, unused] : txn_.state().with_guid(*guid, subject_)) {
        const auto found = serve_id(txn_, key.schema.id, subject_);
        if (found && found->schema->key() == key.schema) return *found;
      }
      if (const auto found = serve_guid(txn_, *guid)) return *found;
      return unknown("GUID " + guid->text());
    }
    const int32_t number = std::get<int32_t>(id);
    for (const SubjectName& hint : {subject_, subject_.context()}) {
      if (const auto found = serve_id(txn_, number, hint)) return *found;
    }
    return unknown(fmt::format("ID {}", number));
  }

  Result<RegisteredSchema> by_id(int32_t id, std::string_view /*subject*/) override {
    return locate(id).and_then([&](const Found& found) { return load(found); });
  }
  Result<RegisteredSchema> by_guid(const Guid& guid) override {
    return locate(guid).and_then([&](const Found& found) { return load(found); });
  }
  Result<RegisteredSchema> by_version(std::string_view subject, int32_t number) override {
    const SubjectName name(subject);
    const auto* version = select_version(txn_.state(), name, number, registry::Deleted::shown);
    if (version == nullptr || !txn_.may(api::Right::read, name)) return unknown("that reference");
    return load(Found::of(name, *version));
  }
  Result<RegisteredSchema> by_content(std::string_view /*subject*/, const api::Content& /*content*/,
                                      const serde::Matching& /*matching*/) override {
    return unknown("that content");
  }

 private:
  static Failure unknown(std::string_view what) {
    return fail(Code::schema_not_found, "There is no schema with {}, or you may not read it", what);
  }

  Result<RegisteredSchema> load(const Found& found) {
    TENET_ASSIGN(const registry::Body* body, txn_.facts().body(*found.schema));
    return RegisteredSchema{std::string(found.subject.text()),
                            found.number,
                            found.schema->id(),
                            found.schema->outline().guid,
                            {body->attributes(), body->text()}};
  }

  registry::Transaction& txn_;
  SubjectName subject_;
};

struct RecordReader::Shown {
  serde::Payload bytes;
  std::optional<Found> schema;
  std::optional<std::string> json;
  std::string error;

  void write(json::Writer& out) const {
    if (!bytes) return void(out.null());
    const bool has_text = json || is_text(*bytes);
    const std::string_view text = json ? std::string_view(*json) : has_text ? *bytes : "";
    out.begin_object().key("size").integer(std::ssize(*bytes));
    out.key("bytes").string(
        auth::to_base64(bytes->substr(0, shown_raw_bytes), auth::Base64::standard));
    if (bytes->size() > shown_raw_bytes || text.size() > shown_text_bytes) {
      out.key("truncated").boolean(true);
    }
    const std::string_view plain = has_text ? "text" : "binary";
    out.key("encoding")
        .string(json && schema ? api::name_of(schema->schema->outline().format) : plain);
    if (has_text) out.key("text").string(utf8_prefix(text, shown_text_bytes));
    if (schema) {
      out.key("schema").begin_object().key("subject").string(schema->subject.text());
      out.key("version").integer(schema->number).key("id").integer(schema->schema->id());
      out.key("guid").string(schema->schema->outline().guid.text()).end_object();
    }
    api::write_member(out, "error", printable(error));
    out.end_object();
  }
};

SubjectName subject_of(const registry::State& state, std::string_view topic, Role role) {
  const std::string_view half = role == Role::key ? "key" : "value";
  for (const auto& [key, unused] : state.associations.of_resource_name(api::any_resource, topic)) {
    const api::Association& each = *key.association;
    if (each.name == topic && each.type == api::topic_resource && each.association_type == half) {
      return SubjectName(each.subject);
    }
  }
  return follow_alias(state, SubjectName(fmt::format("{}-{}", topic, half)));
}

RecordReader::RecordReader(std::string topic, Half key, Half value)
    : topic_(std::move(topic)),
      key_(std::move(key)),
      value_(std::move(value)),
      deadline_(std::chrono::steady_clock::now() + decoding_time) {}

Result<RecordReader> RecordReader::create(registry::Transaction& txn, std::string topic) {
  TENET_ASSIGN(Half key, half(txn, topic, Role::key));
  TENET_ASSIGN(Half value, half(txn, topic, Role::value));
  return RecordReader(std::move(topic), std::move(key), std::move(value));
}

// With no rules run, a record shows as it is stored: an encrypted field stays encrypted.
Result<RecordReader::Half> RecordReader::half(registry::Transaction& txn, std::string_view topic,
                                              Role role) {
  const auto schemas = std::make_shared<Schemas>(txn, subject_of(txn.state(), topic, role));
  const Properties properties = {{"subject.name.strategy", "topic"},
                                 {"ignore.schema.rules", "true"}};
  TENET_ASSIGN(auto deserializer, serde::TextDeserializer::create({properties, role, schemas}));
  return Half{role, schemas, std::move(deserializer)};
}

RecordReader::Shown RecordReader::decode(const Half& half, const serde::Received& record) {
  using namespace serde::detail;
  Shown shown{record.payload};
  if (!record.payload) return shown;
  const bool has_magic =
      record.payload->starts_with(id_magic) || record.payload->starts_with(guid_magic);
  if (!has_magic && !schema_header(record.headers, half.role)) return shown;

  const Status decoded = [&]() -> Status {
    Framed framed;
    if (!unframe(record, Framing::header, half.role, framed)) {
      return bad_frame(record, Framing::header, half.role);
    }
    TENET_ASSIGN(shown.schema, half.schemas->locate(framed.writer.unpacked()));
    if (decoded_bytes_ > most_decoded_bytes || std::chrono::steady_clock::now() > deadline_) {
      return fail(Code::timed_out, "This page is too much to decode: start one at this record");
    }
    std::string json;
    TENET_TRY(half.deserializer.deserialize(record, json));
    decoded_bytes_ += json.size();
    shown.json = std::move(json);
    return {};
  }();
  if (!decoded) shown.error = decoded.error().message;
  return shown;
}

void RecordReader::write(json::Writer& out, const kafka::Message& message) {
  out.begin_object().key("partition").integer(message.partition);
  out.key("offset").integer(message.offset).key("time").integer(message.time_ms);
  std::vector<serde::Header> headers;
  out.key("headers").begin_array();
  for (const auto& [name, value] : message.headers) {
    headers.push_back({name, value});
    Shown{value}.write(out.begin_object().key("name").string(printable(name)).key("value"));
    out.end_object();
  }
  out.end_array();
  decode(key_, {topic_, message.key, headers}).write(out.key("key"));
  decode(value_, {topic_, message.value, headers}).write(out.key("value"));
  out.end_object();
}

}  // namespace tenet::server
