#include "registry/find.h"

#include "registry/errors.h"

namespace tenet::registry {
namespace {

std::optional<Found> first_of(const State& state, const Map<Holder, Timestamp>::Range& holders) {
  if (holders.empty()) return std::nullopt;
  const auto [holder, registered] = *holders;
  const Schema* schema = state.schemas.find({holder.context, holder.id})->get();
  return Found{holder.version.subject, schema, holder.version.number, registered, holder.deleted};
}

}  // namespace

bool has_subject(const State& state, const SubjectName& name, Deleted deleted) {
  const Subject* subject = state.subjects.find(name);
  return subject != nullptr && (deleted == Deleted::shown || subject->live_versions > 0);
}

const Version* select_version(const State& state, const SubjectName& name, int32_t number,
                              Deleted deleted) {
  const Subject* subject = state.subjects.find(name);
  if (number == latest_version) return state.latest(subject);
  const Version* version = state.version(subject, number);
  return version != nullptr && version->deleted && deleted == Deleted::hidden ? nullptr : version;
}

Result<Found> find_version(const State& state, const SubjectName& name, int32_t number,
                           Deleted deleted) {
  if (const Version* version = select_version(state, name, number, deleted)) {
    return Found::of(name, *version);
  }
  for (const SubjectName& other : in_other_contexts(state, name)) {
    if (const Version* version = select_version(state, other, number, deleted)) {
      return Found::of(other, *version);
    }
  }
  if (!has_subject(state, name, deleted)) return errors::subject_not_found(name);
  return errors::version_not_found(number);
}

std::optional<Found> find_by_id(const State& state, int32_t id, const SubjectName& hint) {
  if (hint.is_context()) return first_of(state, state.holders_of({hint, id}));
  if (auto found = find_holder(state, hint, id, Deleted::shown)) return found;
  if (hint.is_qualified()) return std::nullopt;
  for (const SubjectName& other : in_other_contexts(state, hint)) {
    if (auto found = find_holder(state, other, id, Deleted::shown)) return found;
  }
  return find_by_id(state, id, SubjectName());
}

std::optional<Found> find_by_guid(const State& state, const Guid& guid) {
  const auto keys = state.with_guid(guid);
  if (keys.empty()) return std::nullopt;
  return first_of(state, state.holders_of((*keys).key.schema));
}

std::optional<Found> find_holder(const State& state, const SubjectName& subject, int32_t id,
                                 Deleted deleted) {
  std::optional<Found> live = first_of(state, state.holders_in(subject, id, false));
  if (live || deleted == Deleted::hidden) return live;
  return first_of(state, state.holders_in(subject, id, true));
}

bool has_live_holder(const State& state, const SchemaKey& schema) {
  const auto holders = state.holders_of(schema);
  return !holders.empty() && !(*holders).key.deleted;
}

std::vector<SubjectName> in_other_contexts(const State& state, const SubjectName& name) {
  std::vector<SubjectName> names;
  if (name.is_qualified()) return names;
  const auto order = [&](const Namesake& it) { return it.subject.unqualified() <=> name.text(); };
  for (const auto& [namesake, unused] : state.namesakes.matching(order)) {
    names.push_back(namesake.subject);
  }
  return names;
}

}  // namespace tenet::registry
