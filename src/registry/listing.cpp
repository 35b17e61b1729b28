#include "registry/listing.h"

#include <algorithm>

namespace tenet::registry {
namespace {

using Subjects = Map<SubjectName, Subject>;

std::string_view without_default_context(std::string_view prefix) {
  return prefix.starts_with(":.:") ? prefix.substr(3) : prefix;
}

// Qualified names sort in the midst of the default context's, so its names form two runs.
void add_unqualified(const State& state, std::string_view prefix,
                     std::vector<Subjects::Range>& ranges) {
  for (const bool after : {false, true}) {
    ranges.push_back(state.subjects.matching([&](const SubjectName& name) {
      const auto side = name.text().substr(0, 2) <=> std::string_view(":.");
      if (after ? side <= 0 : side >= 0) return after ? 0 <=> 1 : 1 <=> 0;
      return name.text().substr(0, prefix.size()) <=> prefix;
    }));
  }
}

bool may_see_context(const Access& access, const SubjectName& context) {
  if (access.may(Right::read, context)) return true;
  for (const auto& [name, subject] : starting_with(access.state().subjects, context.text())) {
    if (access.may(Right::read, name)) return true;
  }
  return false;
}

}  // namespace

SubjectScan::SubjectScan(const State& state, std::string_view prefix) {
  prefix = without_default_context(prefix);
  if (prefix == any_context) {
    ranges_.push_back(state.subjects.all());
  } else if (SubjectName::is_qualified(prefix)) {
    ranges_.push_back(starting_with(state.subjects, prefix));
  } else if (prefix.starts_with(any_context)) {
    prefix.remove_prefix(any_context.size());
    add_unqualified(state, prefix, ranges_);
    for (const auto& [context, unused] : state.contexts.all()) {
      ranges_.push_back(starting_with(state.subjects, std::string(context.text()).append(prefix)));
    }
  } else {
    add_unqualified(state, prefix, ranges_);
  }
  std::erase_if(ranges_, [](const Subjects::Range& range) { return range.empty(); });
  std::ranges::sort(ranges_, std::greater(), [](const auto& range) { return (*range).key.text(); });
}

SubjectScan SubjectScan::under(const State& state, const SubjectName& scope) {
  // As in Confluent, the top-level scope reaches into every context here.
  if (scope.text().empty() || scope == SubjectName::global()) return {state, any_context};
  if (scope.is_context()) return {state, scope.text()};
  SubjectScan scan;
  const auto one = state.subjects.matching([&](const SubjectName& name) { return name <=> scope; });
  if (!one.empty()) scan.ranges_.push_back(one);
  return scan;
}

std::optional<Subjects::Entry> SubjectScan::peek() const {
  if (ranges_.empty()) return std::nullopt;
  return *ranges_.back();
}

std::optional<Subjects::Entry> SubjectScan::next() {
  const std::optional<Subjects::Entry> entry = peek();
  if (entry && (++ranges_.back()).empty()) ranges_.pop_back();
  return entry;
}

bool matches_prefix(const SubjectName& name, std::string_view prefix) {
  prefix = without_default_context(prefix);
  if (prefix.starts_with(any_context)) {
    return name.unqualified().starts_with(prefix.substr(any_context.size()));
  }
  return name.is_qualified() == SubjectName::is_qualified(prefix) &&
         name.text().starts_with(prefix);
}

State::Versions versions_between(const State& state, const Subject& subject, int32_t first,
                                 int32_t last) {
  if (last < first) return {};
  return state.versions.matching([&](const VersionKey& key) {
    return key <=> VersionKey{subject.key, std::clamp(key.number, first, last)};
  });
}

std::vector<Found> live_referrers(const State& state, const VersionName& target) {
  std::vector<Found> versions;
  for (const auto& [referrer, unused] : state.referrers_of(target)) {
    for (const auto holder : state.holders_of(referrer.schema)) {
      if (holder.key.deleted) break;
      versions.push_back(found_holder(state, holder));
    }
  }
  return versions;
}

std::vector<VersionName> versions_with_id(const Access& access, const SchemaKey& schema,
                                          Deleted deleted, size_t most) {
  using Holders = Map<Holder, Timestamp>::Range;
  const auto holders = [&](bool is_deleted) {
    return access.state().holders.matching([&](const Holder& it) {
      return std::tie(it.context, it.id, it.deleted) <=>
             std::tie(schema.context, schema.id, is_deleted);
    });
  };
  // Each run is in the order of subjects and numbers, so they only need merging.
  Holders live = holders(false);
  Holders gone = deleted == Deleted::shown ? holders(true) : Holders();
  std::vector<VersionName> versions;
  while (!live.empty() || !gone.empty()) {
    const bool is_live =
        gone.empty() || (!live.empty() && (*live).key.version < (*gone).key.version);
    Holders& next = is_live ? live : gone;
    const VersionName& name = (*next).key.version;
    ++next;
    if (!versions.empty() && versions.back().subject == name.subject) {
      versions.back().number = name.number;
    } else if (versions.size() == most) {
      break;
    } else if (access.may(Right::read, name.subject)) {
      versions.push_back(name);
    }
  }
  return versions;
}

std::vector<SchemaKey> referrers_of(const Access& access, const VersionName& target,
                                    Deleted deleted, size_t most) {
  std::vector<SchemaKey> keys;
  for (const auto& [referrer, unused] : access.state().referrers_of(target)) {
    if (keys.size() == most) break;
    if (has_readable_holder(access, referrer.schema, deleted)) keys.push_back(referrer.schema);
  }
  return keys;
}

std::vector<std::string_view> context_labels(const Access& access) {
  std::vector<std::string_view> labels = {"."};
  for (const auto& [context, unused] : access.state().contexts.all()) {
    if (may_see_context(access, context)) labels.push_back(context.context_label());
  }
  std::ranges::sort(labels);
  return labels;
}

}  // namespace tenet::registry
