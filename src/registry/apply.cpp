#include "registry/indexes.h"
#include "registry/state.h"

namespace tenet::registry {
namespace {

class Applier {
 public:
  Applier(State& state, std::vector<Change>& changes) : state_(state), changes_(changes) {}

  void operator()(const PutVersion& put) {
    const Subject* existing = state_.subjects.find(put.subject);
    Subject subject = existing != nullptr ? *existing : Subject{.key = ++state_.last_subject_key};
    if (state_.holders_of(put.version.schema->key()).empty()) add_schema(put.version.schema);
    const Ref<Schema> displaced = unlink(put.subject, subject, put.version.number);

    const Version& version = put.version;
    state_.versions.set({subject.key, version.number}, version);
    state_.holders.set(holder_of(put.subject, version), version.registered);
    for_each_shape(subject, version, [&](ShapeKey key) { state_.shapes.set(key); });
    count_in(subject, version);
    changes_.emplace_back(put);
    settle(put.subject, subject, displaced);
  }

  void operator()(const EraseVersion& erase) {
    const Subject* existing = state_.subjects.find(erase.name.subject);
    if (existing == nullptr) return;
    Subject subject = *existing;
    const Ref<Schema> displaced = unlink(erase.name.subject, subject, erase.name.number);
    changes_.emplace_back(erase);
    settle(erase.name.subject, subject, displaced);
  }

  void operator()(const DeleteSubject& remove) {
    const SubjectName& name = remove.last.subject;
    std::vector<Version> live;
    for (const auto& [key, version] : state_.versions_of(state_.subjects.find(name))) {
      if (!version.deleted && version.number <= remove.last.number) live.push_back(version);
    }
    for (Version& version : live) {
      version.deleted = true;
      (*this)(PutVersion{name, std::move(version)});
    }
  }

  void operator()(const PutConfig& put) {
    put_shared(state_.configs, put.scope, put.config);
    changes_.emplace_back(entry_of(put));
  }

  void operator()(const PutMode& put) {
    put.mode ? state_.modes.set(put.scope, *put.mode) : state_.modes.erase(put.scope);
    changes_.emplace_back(entry_of(put));
  }

  void operator()(const PutContext& put) {
    put.exists ? state_.contexts.set(put.context) : state_.contexts.erase(put.context);
    changes_.emplace_back(entry_of(put));
  }

  void operator()(const PutAssociation& put) {
    AssociationIndex& index = state_.associations;
    put.exists ? index.put(put.association) : index.erase(*put.association);
    changes_.emplace_back(entry_of(put));
  }

  void operator()(const PutAnnotation& put) {
    put_shared(state_.annotations, put.name, put.annotation);
    changes_.emplace_back(entry_of(put));
  }

  void operator()(const PutUser& put) {
    put_shared(state_.users, put.name, put.user);
    changes_.emplace_back(entry_of(put));
  }

  void operator()(const PutRule& put) {
    put.exists ? state_.rules.put(put.rule) : state_.rules.erase(put.rule);
    changes_.emplace_back(entry_of(put));
  }

  void operator()(const RaiseIdFloor& raise) {
    const int32_t* floor = state_.id_floors.find(raise.context);
    if (raise.id <= (floor != nullptr ? *floor : 0)) return;
    state_.id_floors.set(raise.context, raise.id);
    changes_.emplace_back(entry_of(raise));
  }

  void operator()(const KeepOutline& keep) {
    if (state_.schemas.find(keep.key) == nullptr) keep_only(keep.key, keep.outline);
  }

  void operator()(const PutExtra& put) {
    const std::pair key(put.kind, put.name);
    put.json ? state_.extras.set(key, *put.json) : state_.extras.erase(key);
    changes_.emplace_back(entry_of(put));
  }

  void operator()(const AddAudit& add) {
    state_.audit_sequence = std::max(state_.audit_sequence, add.entry->sequence);
    changes_.emplace_back(add);
  }

 private:
  template <class Key, class Value>
  static void put_shared(Map<Key, std::shared_ptr<const Value>>& map, const Key& key,
                         const std::optional<Value>& value) {
    value ? map.set(key, std::make_shared<const Value>(*value)) : map.erase(key);
  }

  void add_schema(const Ref<Schema>& schema) {
    state_.schemas.set(schema->key(), schema);
    state_.guids.set({schema->outline().guid, schema->key()});
    for (const VersionName& target : schema->targets()) {
      state_.referrers.set({target, schema->key()});
    }
    changes_.emplace_back(AddedSchema{schema});
  }

  // The outline stays, so that the ID is never issued again or imported with other content.
  void keep_only(const SchemaKey& key, const Outline& outline) {
    state_.schemas.set(key, make_ref<Schema>(key, outline, std::vector<Reference>()));
    changes_.emplace_back(PurgedSchema{key, outline});
  }

  void purge_schema(const Schema& schema) {
    const SchemaKey& key = schema.key();
    state_.guids.erase({schema.outline().guid, key});
    for (const VersionName& target : schema.targets()) state_.referrers.erase({target, key});
    keep_only(key, schema.outline());
  }

  // Takes a version, if there is one, out of the state. Returns its schema.
  Ref<Schema> unlink(const SubjectName& name, Subject& subject, int32_t number) {
    const Version* found = state_.version(&subject, number);
    if (found == nullptr) return nullptr;
    const Version version = *found;
    state_.versions.erase({subject.key, number});
    state_.holders.erase(holder_of(name, version));
    for_each_shape(subject, version, [&](ShapeKey key) { state_.shapes.erase(key); });
    --subject.versions;
    if (!version.deleted) --subject.live_versions;
    if (subject.latest == number) subject.latest = highest_live(subject);
    return version.schema;
  }

  [[nodiscard]] int32_t highest_live(const Subject& subject) const {
    if (subject.live_versions == 0) return 0;
    const auto up_to_latest = [&](const VersionKey& key) {
      if (key.subject != subject.key) return key.subject <=> subject.key;
      return std::max(key.number, subject.latest) <=> subject.latest;
    };
    for (const auto& [key, version] : state_.versions.matching(up_to_latest).reversed()) {
      if (!version.deleted) return version.number;
    }
    return 0;
  }

  void settle(const SubjectName& name, const Subject& subject, const Ref<Schema>& displaced) {
    subject.versions > 0 ? state_.subjects.set(name, subject) : state_.subjects.erase(name);
    if (name.is_qualified()) {
      subject.versions > 0 ? state_.namesakes.set({name}) : state_.namesakes.erase({name});
    }
    if (displaced != nullptr && state_.holders_of(displaced->key()).empty()) {
      purge_schema(*displaced);
    }
  }

  State& state_;
  std::vector<Change>& changes_;
};

}  // namespace

void apply(State& state, const Record& record, std::vector<Change>& changes) {
  std::visit(Applier(state, changes), record);
}

}  // namespace tenet::registry
