#include "store/kafka/decode.h"

#include "api/association.h"
#include "auth/seal.h"
#include "auth/secret.h"
#include "json/parse.h"
#include "json/unquote.h"
#include "registry/state.h"

namespace tenet::store {
namespace {

using Content = decltype(Decoded::content);
using registry::Record;

// Confluent's own, and a hash of the content otherwise.
Result<Guid> guid_in(const json::Value& value, const api::Attributes& attributes,
                     std::string_view text) {
  std::string given;
  TENET_TRY(api::read_member(value, "md5", given));
  if (given.empty()) return api::guid_of(attributes, text);
  const std::string bytes = auth::from_base64(given, auth::Base64::standard).value_or("");
  Guid guid;
  if (bytes.size() != guid.bytes.size()) return fail(Code::invalid_data, "its md5 is no hash");
  std::ranges::copy(bytes, guid.bytes.begin());
  return guid;
}

Result<Ref<registry::Body>> body_from(const api::Attributes& attributes, std::string_view quoted) {
  std::string head;
  json::Writer out(head);
  api::write_members(out.begin_object(), attributes);
  out.key("schema");
  std::string whole;
  whole.reserve(head.size() + quoted.size() + 1);
  whole.append(head).append(quoted) += '}';
  return registry::Body::from_json(std::move(whole));
}

// The text is neither parsed nor made canonical: its bytes are its identity.
Result<Content> read_version(const json::Value& value, const json::Unquoted& schema,
                             int64_t time_ms) {
  TENET_ASSIGN(const auto attributes, api::read_as<api::Attributes>(value));
  StoredVersion version{.id = -1};
  TENET_TRY(api::read_member(value, "id", version.id));
  if (version.id < 0) return fail(Code::invalid_data, "it has no ID");
  TENET_TRY(api::read_member(value, "deleted", version.deleted));
  TENET_TRY(api::read_member(value, "registered", time_ms));
  version.registered = registry::Timestamp(std::chrono::milliseconds(time_ms));
  TENET_ASSIGN(const Guid guid, guid_in(value, attributes, schema.text));
  TENET_ASSIGN(version.body, body_from(attributes, schema.quoted));
  version.outline = {guid, meaning_of(*version.body), registry::shape_of(attributes, schema.text),
                     attributes.format};
  return version;
}

Result<Content> read_any_version(const json::Value& value, int64_t time_ms) {
  const json::Value* given = value.find("schema");
  const std::string* schema = given != nullptr ? given->if_string() : nullptr;
  if (schema == nullptr) return fail(Code::invalid_data, "it has no schema");
  return read_version(value, {*schema, api::to_json(*schema)}, time_ms);
}

// The schema is most of a record, and as a rule is spelled as a body keeps it. Then only the rest
// is parsed, with an array in its place to show that the member cut out was the record's own.
std::optional<Result<Content>> read_usual_version(std::string_view record, int64_t time_ms) {
  constexpr std::string_view label = R"(,"schema":)";
  const size_t place = record.find(label);
  if (place == std::string_view::npos) return std::nullopt;
  const size_t start = place + label.size();
  const std::optional<json::Unquoted> schema = json::unquote(record.substr(start));
  if (!schema) return std::nullopt;
  const Result<json::Value> rest = json::parse(
      fmt::format("{}[]{}", record.substr(0, start), record.substr(start + schema->quoted.size())));
  const json::Value* stand_in = rest ? rest->find("schema") : nullptr;
  if (stand_in == nullptr || stand_in->if_array() == nullptr) return std::nullopt;
  return read_version(*rest, *schema, time_ms);
}

Result<Content> read_association(const TopicKey& key, const json::Value& value, int64_t time_ms) {
  api::Association association = key.association();
  association.created_ms = association.updated_ms = time_ms;
  TENET_TRY(api::read_member(value, "guid", association.guid));
  TENET_TRY(api::read_member(value, "resourceId", association.id));
  TENET_TRY(api::read_member(value, "lifecycle", association.lifecycle));
  TENET_TRY(api::read_member(value, "frozen", association.frozen));
  TENET_TRY(api::read_member(value, "createTs", association.created_ms));
  TENET_TRY(api::read_member(value, "updateTs", association.updated_ms));
  return Record(
      registry::PutAssociation{std::make_shared<const api::Association>(std::move(association))});
}

Result<Content> read_value(const TopicKey& key, const Arrival& arrival, std::string_view text) {
  if (key.type == KeyType::schema) {
    if (auto version = read_usual_version(text, arrival.time_ms)) return std::move(*version);
  }
  TENET_ASSIGN(const json::Value value, json::parse(text));
  if (value.if_object() == nullptr) return fail(Code::invalid_data, "its value is no object");
  switch (key.type) {
    case KeyType::schema: return read_any_version(value, arrival.time_ms);
    case KeyType::association: return read_association(key, value, arrival.time_ms);
    case KeyType::config: {
      TENET_ASSIGN(api::Config config, api::read_as<api::Config>(value));
      return Record(registry::PutConfig{key.subject, std::move(config)});
    }
    case KeyType::mode: {
      registry::PutMode put{key.subject};
      TENET_TRY(api::read_member(value, "mode", put.mode));
      return Record(std::move(put));
    }
    case KeyType::delete_subject: {
      registry::DeleteSubject remove{{key.subject, registry::highest_number}};
      TENET_TRY(api::read_member(value, "version", remove.last.number));
      return Record(std::move(remove));
    }
    case KeyType::context: return Record(registry::PutContext{key.subject});
    default: return ClearSubjects();
  }
}

Content read_removal(const TopicKey& key) {
  switch (key.type) {
    case KeyType::schema: return Record(registry::EraseVersion{{key.subject, key.version}});
    case KeyType::config: return Record(registry::PutConfig{key.subject});
    case KeyType::mode: return Record(registry::PutMode{key.subject});
    case KeyType::context: return Record(registry::PutContext{key.subject, false});
    case KeyType::association:
      return Record(registry::PutAssociation{
          std::make_shared<const api::Association>(key.association()), false});
    default: return {};
  }
}

Result<Content> read_outline(const TopicKey& key, const json::Value& value) {
  TENET_ASSIGN(registry::SchemaKey schema, key.schema_key());
  TENET_ASSIGN(const auto given, api::read_as<OutlineValue>(value));
  const std::optional<Guid> guid = Guid::parse(given.guid);
  if (!guid) return fail(Code::invalid_data, "it has no GUID");
  return Record(registry::KeepOutline{std::move(schema),
                                      {*guid, static_cast<uint64_t>(given.meaning),
                                       static_cast<uint32_t>(given.shape), given.format}});
}

Result<Content> read_own(const TopicKey& key, std::optional<std::string> text) {
  if (key.kind.empty() || key.kind == set_aside_kind) return {};
  if (key.kind != primary_kind && key.kind != outline_kind) {
    TENET_ASSIGN(Record record, registry::record_of({key.kind, key.name, std::move(text)}));
    return record;
  }
  if (!text) return {};
  TENET_ASSIGN(const json::Value value, json::parse(*text));
  if (key.kind == outline_kind) return read_outline(key, value);
  TENET_ASSIGN(Primary primary, api::read_as<Primary>(value));
  return primary;
}

Result<std::string> open_sealed(const Arrival& arrival, std::string_view text,
                                std::string_view cluster_key) {
  std::string sealed;
  const Result<json::Value> value = json::parse(text);
  if (value && api::read_member(*value, "sealed", sealed)) {
    if (auto opened = auth::unseal(cluster_key, arrival.key, sealed)) return std::move(*opened);
  }
  return fail(Code::store_failed, "it holds sealed users or keys, which {}",
              cluster_key.empty()
                  ? "need the --cluster-key of the other nodes"
                  : "this --cluster-key does not open. Every node needs the same one");
}

// The highest whole number after an unescaped "id", in text that need not be JSON.
std::optional<int32_t> id_in(std::string_view text) {
  constexpr std::string_view label = R"("id")";
  std::optional<int32_t> highest;
  for (size_t at = text.find(label); at != std::string_view::npos; at = text.find(label, at + 1)) {
    const size_t start = text.find_first_not_of(": \t\r\n", at + label.size());
    const size_t end = text.find_first_not_of("0123456789", start);
    // A number that is not followed by one of these may have lost digits.
    if (end == std::string_view::npos || text.find_first_of(",} \t\r\n", end) != end) continue;
    highest = std::max(highest, parse_integer<int32_t>(text.substr(start, end - start)));
  }
  return highest;
}

Damage damage_of(const Arrival& arrival, const Error& error, bool may_be_schema) {
  return {excerpt(error.message, 200), may_be_schema,
          may_be_schema ? id_in(arrival.value.value_or("")) : std::nullopt};
}

// The value may still say which context's ID is at stake.
Decoded with_unreadable_key(const Arrival& arrival, const Error& error) {
  const std::string_view text = arrival.value.value_or("");
  const bool may_be_schema =
      text.find(R"("schema")") != std::string_view::npos ||
      (!text.empty() && arrival.key.find("SCHEMA") != std::string_view::npos);
  std::string subject;
  if (const Result<json::Value> value = json::parse(text)) {
    std::ignore = api::read_member(*value, "subject", subject);
  }
  return {{.subject = registry::SubjectName(subject)},
          damage_of(arrival, {error.code, "its key: " + error.message}, may_be_schema)};
}

}  // namespace

bool is_sealed(std::string_view kind) {
  return kind == registry::user_kind || kind == registry::secret_kind;
}

Result<Decoded> decode(const Arrival& arrival, std::string_view cluster_key) {
  Result<TopicKey> key = TopicKey::parse(arrival.key);
  if (!key) return with_unreadable_key(arrival, key.error());

  Result<Content> content;
  if (key->type == KeyType::noop) {
    std::optional<std::string> text(arrival.value);
    if (text && is_sealed(key->kind)) {
      TENET_ASSIGN(text, open_sealed(arrival, *text, cluster_key));
    }
    content = read_own(*key, std::move(text));
  } else if (!arrival.value || arrival.value->empty()) {  // Karapace removes with an empty value.
    content = read_removal(*key);
  } else if (key->required_offset.value_or(arrival.offset) != arrival.offset) {
    content = LostRace();
  } else {
    content = read_value(*key, arrival, *arrival.value);
  }
  if (!content) content = damage_of(arrival, content.error(), key->type == KeyType::schema);
  return Decoded{std::move(*key), std::move(*content)};
}

}  // namespace tenet::store
