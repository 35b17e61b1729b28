#include "store/kafka/replay.h"

#include <spdlog/spdlog.h>

#include "json/parse.h"
#include "registry/listing.h"

namespace tenet::store {
namespace {

using registry::Body;
using registry::Schema;
using registry::SchemaKey;
using registry::SubjectName;

// The rest are only counted.
constexpr int64_t most_skips_logged = 100;

Anchor anchor_of(const Arrival& arrival) {
  return {arrival.offset, arrival.time_ms,
          std::ssize(arrival.key) + std::ssize(arrival.value.value_or(""))};
}

// Karapace gives one ID to texts that differ only in layout or in the order of members.
bool is_same_text(const Body& one, const Body& other) {
  if (one.quoted_text() == other.quoted_text()) return true;
  Result<json::Value> first = json::parse(one.text());
  Result<json::Value> second = json::parse(other.text());
  if (!first || !second) return false;
  first->sort_keys();
  second->sort_keys();
  return *first == *second;
}

bool is_removal(const Arrival& arrival) { return arrival.value.value_or("").empty(); }

// Whether the newest record with such a key is all there is to say about it.
bool is_setting(KeyType type) {
  return type != KeyType::noop && type != KeyType::delete_subject && type != KeyType::clear_subject;
}

}  // namespace

Status Replay::take(const Arrival& arrival, Decoded& decoded) {
  Bookmark& bookmark = replica_.bookmark;
  if (arrival.offset < bookmark.position) {
    if (anchor_of(arrival) == bookmark.anchor) return {};
    return fail(Code::store_failed, "it has another record at offset {} than this node read there",
                arrival.offset);
  }
  bookmark.anchor = anchor_of(arrival);
  bookmark.position = arrival.offset + 1;
  note_author(arrival, decoded.key);

  const std::string key_text = decoded.key.text();
  if (is_setting(decoded.key.type)) note_spelling(arrival, key_text);
  forget(NoteKind::damaged, arrival.key);
  forget(NoteKind::unknown_id, arrival.key);
  return take_content(arrival, decoded, key_text);
}

void Replay::pass_to(int64_t offset) {
  replica_.bookmark.position = std::max(replica_.bookmark.position, offset);
}

void Replay::note_author(const Arrival& arrival, const TopicKey& key) {
  Bookmark& bookmark = replica_.bookmark;
  if (arrival.mark.empty()) {
    // Even a Confluent node that only reads writes a NOOP when it starts.
    if (key.type != KeyType::noop || !key.kind.empty()) bookmark.last_foreign = arrival.offset;
    return;
  }
  if (arrival.mark != bookmark.mark) {
    bookmark.mark = arrival.mark;
    bookmark.last_change_of_mark = arrival.offset;
  }
  const bool is_barrier = key.type == KeyType::noop && key.kind.empty();
  in_batch_ = !is_barrier && key.kind != primary_kind;
}

void Replay::note_spelling(const Arrival& arrival, const std::string& key_text) {
  if (arrival.key == key_text) return;
  const std::string name = fmt::format("{}\n{}", key_text, arrival.key);
  arrival.value ? note(NoteKind::spelling, name) : forget(NoteKind::spelling, name);
}

Status Replay::take_content(const Arrival& arrival, Decoded& decoded, const std::string& key_text) {
  if (const auto* damage = std::get_if<Damage>(&decoded.content)) {
    take_damage(arrival, decoded, *damage);
    return {};
  }
  if (std::holds_alternative<LostRace>(decoded.content)) {
    skip(arrival, "it is not at the offset that its key names, so Redpanda ignores it too");
    return {};
  }
  forget(NoteKind::owed, key_text);
  if (const auto* stored = std::get_if<StoredVersion>(&decoded.content)) {
    return take_version(arrival, decoded.key, *stored);
  }
  if (auto* primary = std::get_if<Primary>(&decoded.content)) {
    return take_primary(arrival, std::move(*primary));
  }
  if (std::holds_alternative<ClearSubjects>(decoded.content)) clear(arrival, decoded.key.subject);
  if (const auto* record = std::get_if<registry::Record>(&decoded.content)) apply(arrival, *record);

  if (arrival.value && is_sealed(decoded.key.kind)) {
    note(NoteKind::sealed, {}, fmt::format("{}\n{}", arrival.key, *arrival.value));
  }
  // Only a tombstone for every spelling makes a removal last.
  if (arrival.mark.empty() && is_setting(decoded.key.type) && is_removal(arrival) &&
      (arrival.value || arrival.key != key_text ||
       !replica_.notes.list(NoteKind::spelling, key_text + '\n').empty())) {
    note(NoteKind::owed, key_text);
  }
  return {};
}

Status Replay::take_version(const Arrival& arrival, const TopicKey& key,
                            const StoredVersion& stored) {
  const registry::State& state = replica_.state;
  if (context_ != key.subject.prefix()) context_ = key.subject.context();
  const SchemaKey id{context_, stored.id};
  registry::Version version{nullptr, stored.registered, key.version, stored.deleted};

  const Ref<Schema>* issued = state.schemas.find(id);
  if (issued == nullptr || state.holders_of(id).empty()) {
    registry::Outline outline = stored.outline;
    if (!link(id, *stored.body, outline)) note(NoteKind::unlinked, TopicKey::of(id).text());
    version.schema =
        make_ref<Schema>(id, outline, stored.body->attributes().references, stored.body);
  } else {
    version.schema = *issued;
    const registry::Outline& first = version.schema->outline();
    if (first.guid != stored.outline.guid || first.format != stored.outline.format) {
      // The first wins, as in Confluent. Compaction could reorder the two, so this one must go.
      note(NoteKind::owed, key.text(), arrival.value.value_or(""));
      TENET_ASSIGN(const Body* body, body_of(*version.schema, read_body_));
      if (!is_same_text(*body, *stored.body)) {
        skip(arrival, fmt::format("ID {} already stands for another schema", stored.id));
        return {};
      }
    }
  }
  apply(arrival, registry::PutVersion{key.subject, std::move(version)});
  return {};
}

Status Replay::take_primary(const Arrival& arrival, Primary primary) {
  Bookmark& bookmark = replica_.bookmark;
  if (!bookmark.topic.empty() && !bookmark.primary.log.empty() &&
      bookmark.primary.log != primary.log) {
    return fail(Code::store_failed, "it holds another registry than the one that this node read");
  }
  if (primary.term != bookmark.primary.term) {
    bookmark.earlier_primary_offset = bookmark.primary_offset;
  }
  int64_t& sequence = replica_.state.audit_sequence;
  sequence = primary.audit_sequence = std::max(sequence, primary.audit_sequence);
  bookmark.primary = std::move(primary);
  bookmark.primary_offset = arrival.offset;
  return {};
}

void Replay::take_damage(const Arrival& arrival, const Decoded& decoded, const Damage& damage) {
  skip(arrival, damage.cause);
  if (!damage.may_be_schema) return;
  note(damage.id ? NoteKind::damaged : NoteKind::unknown_id, arrival.key,
       std::to_string(arrival.offset));
  // Unless it was imported, an unknown ID is at most the next one.
  const SubjectName context = decoded.key.subject.context();
  const int32_t highest = replica_.state.highest_id(context);
  raise_floor(context, damage.id.value_or(std::min(highest, registry::highest_number - 1) + 1));
}

// What it removes is left with no tombstone, and could come back after compaction.
void Replay::clear(const Arrival& arrival, const SubjectName& scope) {
  const registry::State before = replica_.state;
  for (const auto& [name, subject] : registry::starting_with(before.subjects, scope.text())) {
    if (!scope.is_context() && name != scope) break;
    for (const auto& [key, version] : before.versions_of(&subject)) {
      if (!version.deleted) continue;
      const registry::VersionName cleared{name, version.number};
      apply(arrival, registry::EraseVersion{cleared});
      note(NoteKind::owed, TopicKey::of(cleared).text());
    }
  }
}

void Replay::skip(const Arrival& arrival, std::string_view cause) {
  replica_.bookmark.last_skipped = arrival.offset;
  if (++replica_.bookmark.skipped > most_skips_logged) return;
  const std::string line = fmt::format("{}: {}", excerpt(arrival.key, 200), cause);
  spdlog::warn("Skipped the record at offset {}: {}", arrival.offset,
               api::to_json(is_valid_utf8(line) ? line : "its key is not UTF-8"));
}

void Replay::apply(const Arrival& arrival, const registry::Record& record) {
  registry::State& state = replica_.state;
  if (const auto* erase = std::get_if<registry::EraseVersion>(&record)) {
    // An export may be reading an older state, and the checkpoint is about to drop the text.
    const auto* version =
        state.version(state.subjects.find(erase->name.subject), erase->name.number);
    if (version != nullptr) std::ignore = body_of(*version->schema, read_body_);
  }
  const size_t known = step_.changes.size();
  registry::apply(state, record, step_.changes);
  if (!arrival.mark.empty() || std::holds_alternative<registry::KeepOutline>(record)) return;
  // Other registries keep no trace of a purged ID, so after compaction it could be issued again.
  for (size_t i = known; i < step_.changes.size(); ++i) {
    if (const auto* purged = std::get_if<registry::PurgedSchema>(&step_.changes[i])) {
      note(NoteKind::owed, TopicKey::of(purged->key).text());
    }
  }
}

void Replay::raise_floor(const SubjectName& context, int32_t id) {
  const registry::RaiseIdFloor raise{context, id};
  registry::apply(replica_.state, raise, step_.changes);
  registry::Entry entry = entry_of(raise);
  note(NoteKind::owed, TopicKey::own(entry.kind, std::move(entry.name)).text());
}

bool Replay::link(const SchemaKey& key, const Body& body, registry::Outline& outline) {
  const registry::State& state = replica_.state;
  bool is_whole = true;
  for (const Reference& reference : body.attributes().references) {
    const registry::Version* target = state.version(
        state.subjects.find(SubjectName(key.context, reference.subject)), reference.version);
    is_whole = is_whole && target != nullptr &&
               replica_.notes.find(NoteKind::unlinked,
                                   TopicKey::of(target->schema->key()).text()) == nullptr;
    if (target == nullptr) continue;
    outline.meaning = registry::meaning_with(outline.meaning, target->schema->outline().meaning);
  }
  return is_whole;
}

// A Schema never changes, so its versions are taken out and put back with a new one.
Result<bool> Replay::relink(const std::string& outline_key) {
  TENET_ASSIGN(const TopicKey key, TopicKey::parse(outline_key));
  TENET_ASSIGN(const SchemaKey id, key.schema_key());
  const registry::State before = replica_.state;
  if (before.holders_of(id).empty()) return true;
  const Schema& old = **before.schemas.find(id);
  const auto is_there = [&](const registry::VersionName& target) {
    return before.version(before.subjects.find(target.subject), target.number) != nullptr;
  };
  if (!std::ranges::all_of(old.targets(), is_there)) return false;
  TENET_ASSIGN(const Body* body, body_of(old, read_body_));
  registry::Outline outline = old.outline();
  outline.meaning = meaning_of(*body);
  if (!link(id, *body, outline)) return false;

  const auto schema = make_ref<Schema>(id, outline, body->attributes().references, Ref<Body>(body));
  for (const auto& [holder, registered] : before.holders_of(id)) {
    registry::apply(replica_.state, registry::EraseVersion{holder.version}, step_.changes);
  }
  for (const auto& [holder, registered] : before.holders_of(id)) {
    const registry::Version version{schema, registered, holder.version.number, holder.deleted};
    registry::apply(replica_.state, registry::PutVersion{holder.version.subject, version},
                    step_.changes);
  }
  return true;
}

// Compaction can leave a schema ahead of one that it refers to.
Result<Step> Replay::settle() {
  for (bool may_link_more = !step_.changes.empty(); std::exchange(may_link_more, false);) {
    for (const Notes::Note& unlinked : replica_.notes.list(NoteKind::unlinked)) {
      TENET_ASSIGN(const bool linked, relink(unlinked.name));
      if (linked) forget(NoteKind::unlinked, unlinked.name);
      may_link_more = may_link_more || linked;
    }
  }
  return std::exchange(step_, {});
}

void Replay::note(NoteKind kind, std::string_view name, std::string_view value) {
  step_.notes.push_back({Notes::row_name(kind, name), std::string(value)});
  replica_.notes.apply(step_.notes.back());
}

void Replay::forget(NoteKind kind, std::string_view name) {
  if (replica_.notes.find(kind, name) == nullptr) return;
  step_.notes.push_back({Notes::row_name(kind, name)});
  replica_.notes.apply(step_.notes.back());
}

}  // namespace tenet::store
