#include "registry/transaction.h"

namespace tenet::registry {

void Transaction::advance() {
  if (advanced_ == records_.size()) return;
  State& next = steps_.emplace_back(*state_);
  std::vector<Change> unused;
  for (; advanced_ < records_.size(); ++advanced_) apply(next, records_[advanced_], unused);
  state_ = &next;
}

}  // namespace tenet::registry
