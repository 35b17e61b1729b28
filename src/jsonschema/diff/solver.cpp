#include "jsonschema/diff/solver.h"

namespace tenet::jsonschema {
namespace {

// Such pairs lead to no others, and are quicker to compare than to remember.
bool is_shallow(const Term& writer, const Term& reader) {
  if (writer.is_combined() || reader.is_combined()) return false;
  const Kind kind = writer.kind;
  return kind != reader.kind ||
         (kind != Kind::object && kind != Kind::array && kind != Kind::enumeration &&
          kind != Kind::negation && kind != Kind::conditional);
}

// A remembered pair costs memory too, which this keeps in bounds.
constexpr size_t steps_to_remember = 24;

}  // namespace

bool Solver::accepts(const Term& writer, const Term& reader) {
  // Once a rule has refused the open pair, its further questions cannot matter.
  if (refused_) return false;
  const TermPair pair(writer.resolved, reader.resolved);
  return depth_ == 0 ? settle(pair) : visit(pair);
}

bool Solver::settle(TermPair pair) {
  while (true) {
    const bool accepted = visit(pair);
    bool holds = true;
    while (holds && !postponed_.empty()) {
      const TermPair next = postponed_.back();
      postponed_.pop_back();
      const auto state = states_.find(next);
      if (state == states_.end() || state->second != State::accepted) continue;
      states_.erase(state);
      holds = visit(next);
    }
    if (holds || budget.used_up()) {
      provisional_.clear();
      return accepted;
    }
    postponed_.clear();
    take_back(0);
  }
}

bool Solver::visit(TermPair pair) {
  if (!budget.spend()) return false;
  if (is_shallow(*pair.first, *pair.second)) return apply_rules(pair);
  const auto [entry, is_new] = states_.try_emplace(pair, State::open);
  if (!is_new) {
    if (entry->second == State::open) entry->second = State::assumed;
    return entry->second != State::refused;
  }
  if (!budget.spend(steps_to_remember)) return false;

  const size_t earlier = provisional_.size();
  const bool too_deep = depth_ >= max_open_pairs;
  if (too_deep) postponed_.push_back(pair);
  const bool accepted = too_deep || apply_rules(pair);
  const State before = std::exchange(states_[pair], accepted ? State::accepted : State::refused);
  if (accepted) {
    provisional_.push_back(pair);
  } else if (before == State::assumed) {
    take_back(earlier);
  }
  return accepted;
}

bool Solver::apply_rules(TermPair pair) {
  ++depth_;
  compare({*pair.first, *pair.second, *this});
  --depth_;
  if (doubts_ != nullptr && !refused_) doubts_->consider(*pair.first, *pair.second);
  return !std::exchange(refused_, false);
}

void Solver::take_back(size_t kept) {
  for (; provisional_.size() > kept; provisional_.pop_back()) {
    const auto state = states_.find(provisional_.back());
    if (state != states_.end() && state->second == State::accepted) states_.erase(state);
  }
}

}  // namespace tenet::jsonschema
