#include "store/kafka/rebuild.h"

namespace tenet::store {
namespace {

constexpr auto everything = [](const auto&) { return 0 <=> 0; };

Status require_same_ids(const registry::State& saved, const registry::State& replayed) {
  for (const auto& [live, unused] : saved.guids.matching(everything)) {
    const Ref<registry::Schema>* found = replayed.schemas.find(live.schema);
    if (found != nullptr && (*found)->outline().guid == live.guid) continue;
    return fail(Code::store_failed, "it has lost or changed ID {} of context {}", live.schema.id,
                live.schema.context.context_label());
  }
  return {};
}

}  // namespace

Status inherit(const Replica& saved, Replica& replayed, Step& step) {
  const std::string& log = saved.bookmark.primary.log;
  if (!log.empty() && log != replayed.bookmark.primary.log) {
    return fail(Code::store_failed, "it holds another registry than the one that this node read");
  }
  TENET_TRY(require_same_ids(saved.state, replayed.state));
  // Another registry purged them, and compaction came before any primary could record that.
  for (const auto& [id, schema] : saved.state.schemas.matching(everything)) {
    if (replayed.state.schemas.find(id) != nullptr) continue;
    registry::apply(replayed.state, registry::KeepOutline{id, schema->outline()}, step.changes);
    step.notes.push_back({Notes::row_name(NoteKind::owed, TopicKey::of(id).text()), ""});
    replayed.notes.apply(step.notes.back());
  }
  return {};
}

}  // namespace tenet::store
