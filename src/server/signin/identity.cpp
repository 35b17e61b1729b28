#include "server/signin/identity.h"

namespace tenet::server {
namespace {

constexpr size_t most_proofs = 50'000;

}  // namespace

void Proofs::keep(const auth::Tag& tag, Proof proof) {
  if (proofs_.size() >= most_proofs) {
    // Tokens go first: they pile up as clients renew them, and are the cheaper to check again.
    std::erase_if(proofs_, [](const auto& entry) { return entry.second.user == nullptr; });
    while (proofs_.size() > most_proofs * 9 / 10) proofs_.erase(proofs_.begin());
  }
  proofs_.insert_or_assign(tag, std::move(proof));
}

std::optional<Proof> SharedProofs::find(const auth::Tag& tag) const {
  const std::lock_guard lock(mutex_);
  const Proof* found = proofs_.find(tag);
  return found == nullptr ? std::nullopt : std::optional(*found);
}

void SharedProofs::keep(const auth::Tag& tag, Proof proof) {
  const std::lock_guard lock(mutex_);
  proofs_.keep(tag, std::move(proof));
}

}  // namespace tenet::server
