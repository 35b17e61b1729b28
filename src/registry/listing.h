// Finding many subjects or versions.
#pragma once

#include "registry/find.h"

namespace tenet::registry {

// Subjects in the order of their qualified names, a step at a time. Valid as long as the state.
class SubjectScan {
 public:
  // Names that start with `prefix`: in the default context, in the context that it names, or, after
  // `:*:`, in all of them.
  SubjectScan(const State& state, std::string_view prefix);
  // The subjects that a config or mode set on `scope` covers directly.
  static SubjectScan under(const State& state, const SubjectName& scope);

  std::optional<Map<SubjectName, Subject>::Entry> next();
  // What `next` will return.
  [[nodiscard]] std::optional<Map<SubjectName, Subject>::Entry> peek() const;

 private:
  SubjectScan() = default;

  std::vector<Map<SubjectName, Subject>::Range> ranges_;  // The last is next.
};

// The keys of `map` that start with `prefix`.
template <class Value>
typename Map<SubjectName, Value>::Range starting_with(const Map<SubjectName, Value>& map,
                                                      std::string_view prefix) {
  return map.matching(
      [&](const SubjectName& name) { return name.text().substr(0, prefix.size()) <=> prefix; });
}

// Whether a SubjectScan of `prefix` would give this name.
bool matches_prefix(const SubjectName& name, std::string_view prefix);

// Oldest first, soft-deleted ones too. Both bounds are inclusive.
State::Versions versions_between(const State& state, const Subject& subject, int32_t first,
                                 int32_t last);

// Referrers in every subject, readable or not, by context and ID.
std::vector<Found> live_referrers(const State& state, const VersionName& target);

// The rest give only what the caller may read, and no more than `most`.

// The newest version of each subject that has the ID, by subject.
std::vector<VersionName> versions_with_id(const Access& access, const SchemaKey& schema,
                                          Deleted deleted, size_t most);

// The schemas that refer directly to a version, by context and ID.
std::vector<SchemaKey> referrers_of(const Access& access, const VersionName& target,
                                    Deleted deleted, size_t most);

// `.`, then the others in order.
std::vector<std::string_view> context_labels(const Access& access);

}  // namespace tenet::registry
