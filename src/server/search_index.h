// The terms of every subject's newest schema. They are read from the store when first searched for,
// so a registry that nobody searches keeps none.
#pragma once

#include <unordered_map>

#include "registry/search_terms.h"
#include "server/call.h"

namespace tenet::server {

class SearchIndex {
 public:
  // Searches run here, one at a time: the first may take seconds, and must hold up nothing else.
  WorkerPool thread{"tenet-search", Urgency::background, 1};

  // Has the thread read every subject's terms, unless it is at that already. Safe on any thread.
  void prepare(Node& node);

  // These two only on that thread. The terms are empty if the schema has been purged meanwhile.
  Result<const registry::SearchTerms*> terms_of(const registry::Subject& subject,
                                                const registry::Schema& schema,
                                                registry::Facts& facts);
  // Drops the terms of superseded schemas, once they are many.
  void prune(const registry::State& state);

 private:
  using Subjects = Map<registry::SubjectName, registry::Subject>::Range;
  void prepare_some(Node& node, store::Snapshot state, Subjects rest);

  using ByMeaning = std::unordered_map<uint64_t, registry::SearchTerms>;
  ByMeaning by_meaning_;
  // What each subject had last time, by its key. A scan then reads memory nearly in order.
  std::vector<const ByMeaning::value_type*> last_seen_;
  std::atomic<bool> preparing_ = false;
};

// The latest live version or, if there is none, the last soft-deleted one.
const registry::Version& newest_version(const registry::State& state,
                                        const registry::Subject& subject);

// Whether a request for subjects needs the index, rather than only their names.
bool searches_text(const Call& call);

}  // namespace tenet::server
