#include "registry/find.h"

#include "base/prefetch.h"
#include "registry/errors.h"

namespace tenet::registry {
namespace {

std::optional<Found> first_of(const State& state, const Map<Holder, Timestamp>::Range& holders) {
  if (holders.empty()) return std::nullopt;
  return found_holder(state, *holders);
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

Result<Found> find_version(const Access& access, const SubjectName& name, int32_t number,
                           Deleted deleted) {
  const State& state = access.state();
  if (const Version* version = select_version(state, name, number, deleted)) {
    return Found::of(name, *version);
  }
  for (const SubjectName& other : in_other_contexts(access, name)) {
    if (const Version* version = select_version(state, other, number, deleted)) {
      return Found::of(other, *version);
    }
  }
  if (!has_subject(state, name, deleted)) return errors::subject_not_found(name);
  return errors::version_not_found(number);
}

Found found_holder(const State& state, Map<Holder, Timestamp>::Entry entry) {
  const auto& [holder, registered] = entry;
  const Schema* schema = state.schemas.find({holder.context, holder.id})->get();
  prefetch(schema, sizeof(Schema));
  return {holder.version.subject, schema, holder.version.number, registered, holder.deleted};
}

std::optional<Found> find_holder(const State& state, const SubjectName& subject, int32_t id,
                                 Deleted deleted) {
  std::optional<Found> live = first_of(state, state.holders_in(subject, id, false));
  if (live || deleted == Deleted::hidden) return live;
  return first_of(state, state.holders_in(subject, id, true));
}

bool has_readable_holder(const Access& access, const SchemaKey& schema, Deleted deleted) {
  for (const auto& [holder, registered] : access.state().holders_of(schema)) {
    if (holder.deleted && deleted == Deleted::hidden) break;
    if (access.may(Right::read, holder.version.subject)) return true;
  }
  return false;
}

std::vector<SubjectName> in_other_contexts(const Access& access, const SubjectName& name) {
  std::vector<SubjectName> names;
  if (name.is_qualified()) return names;
  const auto order = [&](const Namesake& it) { return it.subject.unqualified() <=> name.text(); };
  for (const auto& [namesake, unused] : access.state().namesakes.matching(order)) {
    if (access.may(Right::read, namesake.subject)) names.push_back(namesake.subject);
  }
  return names;
}

}  // namespace tenet::registry
