#include "registry/state_builder.h"

#include <algorithm>

#include <boost/endian/conversion.hpp>

#include "registry/indexes.h"

namespace tenet::registry {

void StateBuilder::add_schema(const SchemaRow& row) {
  if (contexts_.empty() || contexts_.rbegin()->first != row.context) {
    contexts_[SubjectName(row.context)];
  }
  auto& [name, context] = *contexts_.rbegin();
  Ref<Schema> schema = make_ref<Schema>(SchemaKey{name, row.id}, row.outline, row.references);
  context.ids.push_back(row.id);
  context.schemas.push_back(row.purged ? nullptr : schema.get());
  state_.schemas.set({name, row.id}, std::move(schema));
}

void StateBuilder::index_schemas() {
  std::vector<GuidKey> guids;
  guids.reserve(state_.schemas.size());
  for (const auto& [name, context] : contexts_) {
    for (const Schema* schema : context.schemas) {
      if (schema == nullptr) continue;
      guids.push_back({schema->outline().guid, schema->key()});
      for (const VersionName& target : schema->targets()) {
        state_.referrers.set({target, schema->key()});
      }
    }
  }
  // The same order as the keys' own, but nearly always decided by one comparison of integers.
  std::ranges::sort(guids, [](const GuidKey& a, const GuidKey& b) {
    const uint64_t first = boost::endian::load_big_u64(a.guid.bytes.data());
    const uint64_t second = boost::endian::load_big_u64(b.guid.bytes.data());
    return first != second ? first < second : a < b;
  });
  for (GuidKey& key : guids) state_.guids.set(std::move(key));
}

const Schema* StateBuilder::Context::find(int32_t id) const {
  // Unless some were imported, IDs are consecutive.
  auto place = static_cast<size_t>(int64_t{id} - ids.front());
  if (place >= ids.size() || ids[place] != id)
    place = std::ranges::lower_bound(ids, id) - ids.begin();
  return place < ids.size() && ids[place] == id ? schemas[place] : nullptr;
}

Status StateBuilder::add_version(std::string_view subject, int32_t id, Version version) {
  if (subject_.versions == 0 || subject_name_ != subject) {
    close_subject();
    subject_name_ = SubjectName(subject);
    subject_ = {.key = ++state_.last_subject_key};
  }
  const auto context = contexts_.find(subject_name_.prefix());
  version.schema = context != contexts_.end() ? context->second.find(id) : nullptr;
  if (version.schema == nullptr) {
    return fail(Code::store_failed, "version {} of '{}' has the unknown ID {}", version.number,
                excerpt(subject), id);
  }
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
  if (subject_name_.is_qualified()) state_.namesakes.set({subject_name_});
  std::ranges::sort(subject_shapes_);
  for (const ShapeKey& key : subject_shapes_) state_.shapes.set(key);
  subject_shapes_.clear();
}

State StateBuilder::finish() && {
  close_subject();
  contexts_.clear();
  std::ranges::sort(holders_, {}, &std::pair<Holder, Timestamp>::first);
  for (; !holders_.empty(); holders_.pop_front()) {
    state_.holders.set(std::move(holders_.front().first), holders_.front().second);
  }
  return std::move(state_);
}

}  // namespace tenet::registry
