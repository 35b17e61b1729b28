#include "registry/state.h"

namespace tenet::registry {

State::Versions State::versions_of(const Subject* subject) const {
  if (subject == nullptr) return {};
  return versions.matching([&](const VersionKey& key) { return key.subject <=> subject->key; });
}

const Version* State::version(const Subject* subject, int32_t number) const {
  return subject == nullptr ? nullptr : versions.find({subject->key, number});
}

const Version* State::latest(const Subject* subject) const {
  return subject == nullptr ? nullptr : version(subject, subject->latest);
}

Map<Holder, Timestamp>::Range State::holders_of(const SchemaKey& schema) const {
  return holders.matching([&](const Holder& holder) {
    return std::tie(holder.context, holder.id) <=> std::tie(schema.context, schema.id);
  });
}

Map<Holder, Timestamp>::Range State::holders_in(const SubjectName& subject, int32_t id,
                                                bool deleted) const {
  const std::string_view context = subject.prefix();
  const auto order = [&](const Holder& holder) {
    return std::tie(holder.context, holder.id, holder.deleted, holder.version.subject) <=>
           std::tie(context, id, deleted, subject);
  };
  return holders.matching(order).reversed();
}

Set<GuidKey>::Range State::with_guid(const Guid& guid) const {
  return guids.matching([&](const GuidKey& key) { return key.guid <=> guid; });
}

Set<GuidKey>::Range State::with_guid(const Guid& guid, const SubjectName& subject) const {
  const std::string_view context = subject.prefix();
  return guids.matching([&](const GuidKey& key) {
    return std::tie(key.guid, key.schema.context) <=> std::tie(guid, context);
  });
}

Set<Referrer>::Range State::referrers_of(const VersionName& target) const {
  return referrers.matching([&](const Referrer& key) { return key.target <=> target; });
}

int32_t State::highest_id(const SubjectName& context) const {
  const auto issued =
      schemas.matching([&](const SchemaKey& key) { return key.context <=> context; }).reversed();
  int32_t highest = issued.empty() ? 0 : (*issued).key.id;
  // A restore sets a floor on `:.__GLOBAL:` for the contexts that were made after the backup.
  for (const SubjectName* scope : {&context, &SubjectName::global()}) {
    if (const int32_t* floor = id_floors.find(*scope)) highest = std::max(highest, *floor);
  }
  return highest;
}

const std::string* State::extra(std::string_view kind, std::string_view name) const {
  return extras.empty() ? nullptr : extras.find({std::string(kind), std::string(name)});
}

}  // namespace tenet::registry
