#include "store/kafka/encode.h"

#include "api/association.h"
#include "auth/seal.h"
#include "auth/secret.h"
#include "base/digest.h"
#include "store/kafka/decode.h"

namespace tenet::store {
namespace {

// An object that starts with the subject, if it is given one.
template <class WriteMembers>
std::string object_about(std::optional<std::string_view> subject, WriteMembers write_members) {
  std::string text;
  json::Writer out(text);
  out.begin_object();
  if (subject) out.key("subject").string(*subject);
  write_members(out);
  out.end_object();
  return text;
}

// A setting of the default context has no subject.
std::optional<std::string_view> subject_of_setting(const registry::SubjectName& scope) {
  return scope.text().empty() ? std::nullopt : std::optional(scope.text());
}

}  // namespace

Result<const registry::Body*> body_of(const registry::Schema& schema, const ReadBody& read_body) {
  if (const registry::Body* loaded = schema.body()) return loaded;
  TENET_ASSIGN(const Ref<registry::Body> read, read_body(schema));
  if (read != nullptr) return &schema.fill(read);
  return fail(Code::store_failed, "The checkpoint has lost the text of schema {}", schema.id());
}

Status Encoder::add(const registry::Record& record) {
  return std::visit([this](const auto& each) { return put(each); }, record);
}

void Encoder::add(const TopicKey& key, std::optional<std::string> value, int64_t time_ms) {
  std::string text = key.text();
  // A spelling left with a value would bring the key back once the tombstone is compacted away.
  if (!value) {
    for (Notes::Note& other : notes_.list(NoteKind::spelling, text + '\n')) {
      records_.push_back({std::move(other.name)});
    }
  }
  records_.push_back({std::move(text), std::move(value), time_ms});
}

// Confluent takes the time from the record, which a broker may stamp anew; Tenet from the value.
Status Encoder::put(const registry::PutVersion& record) {
  const registry::Version& version = record.version;
  TENET_ASSIGN(const registry::Body* body, body_of(*version.schema, read_body_));
  const int64_t registered = version.registered.time_since_epoch().count();
  const auto members = [&](json::Writer& out) {
    out.key("version").integer(version.number).key("id").integer(version.schema->id());
    out.key("md5").string(
        auth::to_base64(bytes_of(version.schema->outline().guid), auth::Base64::standard));
    out.key("registered").integer(registered).key("deleted").boolean(version.deleted);
    out.raw(body->members());
  };
  add(TopicKey::of(registry::VersionName{record.subject, version.number}),
      object_about(record.subject.text(), members), registered);
  return {};
}

Status Encoder::put(const registry::EraseVersion& record) {
  add(TopicKey::of(record.name), std::nullopt);
  return {};
}

// Compaction drops the subject's earlier record of this type, so this one must also cover the
// versions that only the earlier one deleted. None above `last` is live at this point.
Status Encoder::put(const registry::DeleteSubject& record) {
  const registry::SubjectName& subject = record.last.subject;
  const auto newest = state_.versions_of(state_.subjects.find(subject)).reversed();
  const int32_t last = std::max(record.last.number, newest.empty() ? 0 : (*newest).key.number);
  add({KeyType::delete_subject, subject},
      object_about(subject.text(), [&](json::Writer& out) { out.key("version").integer(last); }));
  return {};
}

Status Encoder::put(const registry::PutConfig& record) {
  std::optional<std::string> value;
  if (const auto& config = record.config) {
    value = object_about(subject_of_setting(record.scope),
                         [&](json::Writer& out) { api::write_members(out, *config); });
  }
  add({KeyType::config, record.scope}, std::move(value));
  return {};
}

Status Encoder::put(const registry::PutMode& record) {
  std::optional<std::string> value;
  if (record.mode) {
    value = object_about(subject_of_setting(record.scope),
                         [&](json::Writer& out) { api::write_member(out, "mode", record.mode); });
  }
  add({KeyType::mode, record.scope}, std::move(value));
  return {};
}

Status Encoder::put(const registry::PutContext& record) {
  std::optional<std::string> value;
  if (record.exists) {
    value = object_about(std::nullopt, [&](json::Writer& out) {
      out.key("tenant").string("default").key("context").string(record.context.context_label());
    });
  }
  add({KeyType::context, record.context}, std::move(value));
  return {};
}

Status Encoder::put(const registry::PutAssociation& record) {
  const api::Association& association = *record.association;
  std::optional<std::string> value;
  if (record.exists) {
    value = object_about(std::nullopt, [&](json::Writer& out) {
      api::write_members(out.key("tenant").string("default"), association);
    });
  }
  add(TopicKey::of(association), std::move(value), record.exists ? association.updated_ms : 0);
  return {};
}

// This and the next may have changed nothing, but would still replace the key's earlier record.
Status Encoder::put(const registry::KeepOutline& record) {
  const Ref<registry::Schema>* known = state_.schemas.find(record.key);
  const registry::Outline& outline = known != nullptr ? (*known)->outline() : record.outline;
  add(TopicKey::of(record.key),
      api::to_json(OutlineValue{outline.guid.text(), outline.format,
                                static_cast<int64_t>(outline.meaning), outline.shape}));
  return {};
}

Status Encoder::put(const registry::RaiseIdFloor& record) {
  const int32_t* floor = state_.id_floors.find(record.context);
  const int32_t id = std::max(record.id, floor != nullptr ? *floor : 0);
  return put_own(entry_of(registry::RaiseIdFloor{record.context, id}));
}

Status Encoder::put(const registry::AddAudit& record) {
  records_.push_back({.key = std::to_string(record.entry->sequence),
                      .value = api::to_json(*record.entry),
                      .is_audit = true});
  return {};
}

Status Encoder::put_own(registry::Entry entry) {
  const TopicKey key = TopicKey::own(entry.kind, std::move(entry.name));
  if (entry.json && is_sealed(entry.kind)) {
    if (cluster_key_.empty()) {
      return fail(Code::not_configured,
                  "Users and keys are stored on Kafka only with --cluster-key");
    }
    entry.json =
        fmt::format(R"({{"sealed":"{}"}})", auth::seal(cluster_key_, key.text(), *entry.json));
  }
  add(key, std::move(entry.json));
  return {};
}

}  // namespace tenet::store
