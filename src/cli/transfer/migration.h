// Brings a target up to date with a source, one round after another.
#pragma once

#include "cli/transfer/inventory.h"
#include "cli/transfer/session.h"

namespace tenet::cli {

class Migration {
 public:
  Migration(const Registry& source, const Registry& target, TransferSession& session,
            registry::ImportOptions options)
      : source_(source), target_(target), session_(session), options_(std::move(options)) {}

  // Reads all of the source and sends what has changed. Returns how many items that took.
  Result<size_t> run_round();

  // The source as the last successful round saw it.
  [[nodiscard]] const Inventory& copied() const { return copied_; }
  // Of all rounds.
  [[nodiscard]] const registry::ImportOutcome& outcome() const { return outcome_; }

 private:
  Status send(const std::vector<registry::Item>& items, bool may_replace);

  const Registry& source_;
  const Registry& target_;
  TransferSession& session_;
  registry::ImportOptions options_;
  Inventory copied_;
  bool has_copied_ = false;
  bool was_cut_short_ = false;  // So the target holds a part of some later state of the source.
  registry::ImportOutcome outcome_;
};

}  // namespace tenet::cli
