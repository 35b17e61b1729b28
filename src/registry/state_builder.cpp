#include "registry/state_builder.h"

#include <algorithm>

#include "registry/indexes.h"

namespace tenet::registry {

void StateBuilder::add_schema(std::string_view context, int32_t id, const Outline& outline,
                              const std::vector<Reference>& references) {
  if (context_ != context) context_ = SubjectName(context);
  Ref<Schema> schema = make_ref<Schema>(SchemaKey{context_, id}, outline, references);
  keys_.push_back(schema->key());
  schemas_.push_back(schema.get());
  held_.push_back(false);
  state_.schemas.set(keys_.back(), std::move(schema));
}

std::optional<size_t> StateBuilder::place_of(std::string_view context, int32_t id) const {
  const auto found = std::ranges::partition_point(keys_, [&](const SchemaKey& key) {
    return std::tie(key.context, key.id) < std::tie(context, id);
  });
  if (found == keys_.end() || found->context != context || found->id != id) return std::nullopt;
  return found - keys_.begin();
}

Status StateBuilder::add_version(std::string_view subject, int32_t id, Version version) {
  if (subject_.versions == 0 || subject_name_ != subject) {
    close_subject();
    subject_name_ = SubjectName(subject);
    subject_ = {.key = ++state_.last_subject_key};
  }
  const std::optional<size_t> place = place_of(subject_name_.prefix(), id);
  if (!place) {
    return fail(Code::store_failed, "version {} of '{}' has the unknown ID {}", version.number,
                excerpt(subject), id);
  }
  held_[*place] = true;
  version.schema = schemas_[*place];
  count_in(subject_, version);
  holders_.emplace_back(holder_of(subject_name_, version), version.registered);
  for_each_shape(subject_, version, [&](ShapeKey key) { subject_shapes_.push_back(key); });
  const VersionKey key{subject_.key, version.number};
  state_.versions.set(key, std::move(version));
  return {};
}

void StateBuilder::close_subject() {
  if (subject_.versions == 0) return;
  state_.subjects.set(subject_name_, subject_);
  std::ranges::sort(subject_shapes_);
  for (const ShapeKey& key : subject_shapes_) state_.shapes.set(key);
  subject_shapes_.clear();
}

void StateBuilder::add(const Record& record) {
  std::vector<Change> unused;
  apply(state_, record, unused);
}

State StateBuilder::finish() && {
  close_subject();
  keys_ = {};
  std::ranges::sort(holders_, {}, &std::pair<Holder, Timestamp>::first);
  for (auto& [holder, registered] : std::exchange(holders_, {})) {
    state_.holders.set(std::move(holder), registered);
  }

  std::vector<GuidKey> guids;
  guids.reserve(schemas_.size());
  for (size_t place = 0; place < schemas_.size(); ++place) {
    if (!held_[place]) continue;
    const Schema& schema = *schemas_[place];
    guids.push_back({schema.outline().guid, schema.key()});
    for (const VersionName& target : schema.targets()) state_.referrers.set({target, schema.key()});
  }
  std::ranges::sort(guids);
  for (GuidKey& key : guids) state_.guids.set(std::move(key));
  return std::move(state_);
}

}  // namespace tenet::registry
