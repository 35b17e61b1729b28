// What `import` and `migrate` both let the user choose.
#pragma once

#include "cli/options.h"
#include "registry/transfer/import.h"

namespace tenet::cli {

class TransferOptions {
 public:
  explicit TransferOptions(Options& options);
  TransferOptions(const TransferOptions&) = delete;
  TransferOptions& operator=(const TransferOptions&) = delete;

  [[nodiscard]] const registry::ImportOptions& chosen() const { return chosen_; }
  // For a backup made at that time. Unless a gap was given, an older backup gets a wider one: more
  // IDs can have been issued since, some perhaps after an earlier restore of the same file.
  [[nodiscard]] registry::ImportOptions chosen_for_backup(int64_t made_ms) const;
  [[nodiscard]] bool only_releases() const { return only_releases_; }

 private:
  registry::ImportOptions chosen_{.id_gap = 10'000};
  bool is_gap_given_ = false;
  bool only_releases_ = false;
};

}  // namespace tenet::cli
