#include "registry/usage.h"

#include "registry/errors.h"

namespace tenet::registry {
namespace {

// As many versions as an I/O thread may pass over.
constexpr size_t few = 64;

// Gathers the best answer from the holders of one or more IDs.
class HolderSearch {
 public:
  explicit HolderSearch(const Transaction& txn) : txn_(txn) {}

  Status add_holders_of(const SchemaKey& key) {
    for (const auto entry : txn_.state().holders_of(key)) {
      if (best && best->standing.state == api::SchemaState::active) break;
      if (++seen_ > few) TENET_TRY(txn_.facts().may_take_long());
      if (!txn_.may(Right::read, entry.key.version.subject)) continue;
      Served holder = served(txn_.state(), found_holder(txn_.state(), entry));
      if (!best) {
        best = std::move(holder);
      } else if (holder.standing.state < best->standing.state) {
        best->standing = holder.standing;
      }
    }
    return {};
  }

  std::optional<Served> best;

 private:
  const Transaction& txn_;
  size_t seen_ = 0;
};

std::optional<Found> readable_holder(const Access& access, const SubjectName& subject, int32_t id) {
  if (!access.may(Right::read, subject)) return std::nullopt;
  return find_holder(access.state(), subject, id, Deleted::shown);
}

}  // namespace

Result<Served> serve_version(const Transaction& txn, const VersionName& name, Deleted deleted) {
  const State& state = txn.state();
  TENET_ASSIGN(const Found found, find_version(txn, name.subject, name.number, deleted));
  Served asked = served(state, found);
  if (name.number != latest_version || !asked.standing.is_disabled()) return asked;
  const api::Annotation* whole = annotation_of(state, found.subject);
  if (whole != nullptr && whole->state == api::SchemaState::disabled) return asked;
  size_t seen = 0;
  for (const auto& [key, version] :
       state.versions_of(state.subjects.find(found.subject)).reversed()) {
    if (++seen > few) TENET_TRY(txn.facts().may_take_long());
    Served older = served(state, Found::of(found.subject, version));
    if (!older.deleted && !older.standing.is_disabled()) return older;
  }
  return asked;
}

Result<Served> serve_id(const Transaction& txn, int32_t id, const SubjectName& hint) {
  if (!hint.is_context()) {
    if (const auto found = readable_holder(txn, hint, id)) return served(txn.state(), *found);
    if (hint.is_qualified()) return errors::schema_not_found(id);
    for (const SubjectName& other : in_other_contexts(txn, hint)) {
      if (const auto found = readable_holder(txn, other, id)) return served(txn.state(), *found);
    }
  }
  HolderSearch search(txn);
  TENET_TRY(search.add_holders_of({hint.is_context() ? hint : SubjectName(), id}));
  if (!search.best) return errors::schema_not_found(id);
  return std::move(*search.best);
}

Result<Served> serve_guid(const Transaction& txn, const Guid& guid) {
  HolderSearch search(txn);
  for (const auto& [key, unused] : txn.state().with_guid(guid)) {
    TENET_TRY(search.add_holders_of(key.schema));
    if (search.best && search.best->standing.state == api::SchemaState::active) break;
  }
  if (!search.best) return errors::schema_not_found(guid.text());
  return std::move(*search.best);
}

}  // namespace tenet::registry
