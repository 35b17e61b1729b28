#include "store/kafka/topic_key.h"

#include "api/association.h"
#include "json/parse.h"

namespace tenet::store {

constexpr auto names_of(KeyType) {
  return std::to_array<std::string_view>(
      {"SCHEMA", "CONFIG", "MODE", "CONTEXT", "ASSOC", "DELETE_SUBJECT", "CLEAR_SUBJECT", "NOOP"});
}

namespace {

using registry::SubjectName;

constexpr auto resource_members = std::to_array<std::string_view>(
    {"resourceName", "resourceNamespace", "resourceType", "associationType"});

Status read_details(const json::Value& json, TopicKey& key) {
  switch (key.type) {
    case KeyType::schema: {
      int32_t magic = 0;
      TENET_TRY(api::read_member(json, "magic", magic));
      TENET_TRY(api::read_member(json, "version", key.version));
      if (magic != 0 && magic != 1) return fail(Code::invalid_data, "its magic is {}", magic);
      if (key.version < 1) return fail(Code::invalid_data, "it has no version");
      return {};
    }
    case KeyType::context: {
      std::string context;
      TENET_TRY(api::read_member(json, "context", context));
      TENET_ASSIGN(key.subject, SubjectName::for_context(context));
      return {};
    }
    case KeyType::association:
      for (const std::string_view member : resource_members) {
        TENET_TRY(api::read_member(json, member, key.resource.emplace_back()));
      }
      return {};
    case KeyType::noop:
      TENET_TRY(api::read_member(json, "ext", key.kind));
      return api::read_member(json, "name", key.name);
    default: return {};
  }
}

}  // namespace

Result<TopicKey> TopicKey::parse(std::string_view text) {
  TENET_ASSIGN(const json::Value json, json::parse(text));
  std::optional<KeyType> type;
  TENET_TRY(api::read_member(json, "keytype", type));
  if (!type) return fail(Code::invalid_data, "it has no keytype");
  std::string subject;
  TENET_TRY(api::read_member(json, "subject", subject));
  TopicKey key{*type, SubjectName(subject)};
  TENET_TRY(api::read_member(json, "seq", key.required_offset));
  TENET_TRY(read_details(json, key));
  return key;
}

TopicKey TopicKey::own(std::string_view kind, std::string name) {
  return {.kind = std::string(kind), .name = std::move(name)};
}

TopicKey TopicKey::of(const registry::VersionName& version) {
  return {KeyType::schema, version.subject, version.number};
}

TopicKey TopicKey::of(const api::Association& association) {
  return {.type = KeyType::association,
          .subject = SubjectName(association.subject),
          .resource = {association.name, association.name_space, association.type,
                       association.association_type}};
}

TopicKey TopicKey::of(const registry::SchemaKey& schema) {
  return own(outline_kind, fmt::format("{}{}", schema.context.text(), schema.id));
}

std::string TopicKey::text() const {
  std::string text;
  text.reserve(64 + subject.text().size());
  json::Writer out(text);
  api::write(out.begin_object().key("keytype"), type);
  if (type == KeyType::context || type == KeyType::association) out.key("tenant").string("default");
  for (size_t i = 0; i < resource.size(); ++i) {
    api::write_member(out, resource_members.at(i), resource[i]);
  }
  if (type == KeyType::context) {
    out.key("context").string(subject.context_label());
  } else if (type == KeyType::schema || type == KeyType::delete_subject) {
    // Also an empty one. Confluent would read a missing one as null, and stop reading there.
    out.key("subject").string(subject.text());
  } else {
    api::write_member(out, "subject", subject.text());
  }
  if (type == KeyType::schema) out.key("version").integer(version);
  out.key("magic").integer(type == KeyType::schema ? 1 : 0);
  api::write_member(out, "ext", kind);
  api::write_member(out, "name", name);
  out.end_object();
  return text;
}

api::Association TopicKey::association() const {
  return {{.name = resource.at(0), .name_space = resource.at(1), .type = resource.at(2)},
          std::string(subject.text()),
          {},
          resource.at(3)};
}

Result<registry::SchemaKey> TopicKey::schema_key() const {
  const size_t digits = name.rfind(':') + 1;  // Zero in the default context.
  const std::optional<int32_t> id = parse_integer<int32_t>(std::string_view(name).substr(digits));
  if (!id) return fail(Code::invalid_data, "'{}' names no ID", excerpt(name));
  return registry::SchemaKey{SubjectName(name.substr(0, digits)), *id};
}

}  // namespace tenet::store
