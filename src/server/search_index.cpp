#include "server/search_index.h"

namespace tenet::server {

using registry::SearchTerms;

const registry::Version& newest_version(const registry::State& state,
                                        const registry::Subject& subject) {
  const registry::Version* latest = state.latest(&subject);
  return latest != nullptr ? *latest : (*state.versions_of(&subject).reversed()).value;
}

void SearchIndex::prepare(Node& node) {
  if (preparing_.exchange(true)) return;
  const store::Snapshot state = node.writer.published().current();
  prepare_some(node, state, state->subjects.all());
}

// In short turns, so that neither a search nor a stop waits for all of it.
void SearchIndex::prepare_some(Node& node, store::Snapshot state, Subjects rest) {
  thread.run([this, &node, state = std::move(state), rest]() mutable {
    registry::Facts facts(node.facts);
    facts.begin_run(registry::Effort::compute);
    for (int left = 500; left > 0 && !rest.empty(); --left, ++rest) {
      // A search meets the same failure, and has someone to report it to.
      const registry::Subject& subject = (*rest).value;
      std::ignore = terms_of(subject, *newest_version(*state, subject).schema, facts);
    }
    if (!rest.empty()) return prepare_some(node, std::move(state), rest);
    prune(*state);
    preparing_ = false;
  });
}

Result<const SearchTerms*> SearchIndex::terms_of(const registry::Subject& subject,
                                                 const registry::Schema& schema,
                                                 registry::Facts& facts) {
  static const SearchTerms none;
  const uint64_t meaning = schema.outline().meaning;
  if (subject.key >= last_seen_.size()) last_seen_.resize(size_t{subject.key} + 1);
  const ByMeaning::value_type*& seen = last_seen_[subject.key];
  if (seen != nullptr && seen->first == meaning) return &seen->second;

  auto known = by_meaning_.find(meaning);
  if (known == by_meaning_.end()) {
    const Result<Ref<registry::Body>> body = facts.peek_body(schema);
    if (!body && body.error().code == Code::need_facts) return &none;
    TENET_TRY(body);
    known = by_meaning_.emplace(meaning, search_terms_of(**body)).first;
  }
  seen = &*known;
  return &seen->second;
}

void SearchIndex::prune(const registry::State& state) {
  if (by_meaning_.size() <= 2 * state.subjects.size()) return;
  last_seen_.clear();
  auto old = std::exchange(by_meaning_, {});
  for (const auto& [name, subject] : state.subjects.all()) {
    by_meaning_.insert(old.extract(newest_version(state, subject).schema->outline().meaning));
  }
}

}  // namespace tenet::server
