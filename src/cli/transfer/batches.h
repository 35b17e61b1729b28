// Gathers the lines of a transfer into requests, and sends them.
#pragma once

#include <deque>
#include <future>

#include "cli/registry_options.h"
#include "registry/transfer/import.h"

namespace tenet::cli {

class Batches {
 public:
  // Room for the members of a request other than its items.
  static constexpr size_t frame_bytes = 512;

  Batches(const Registry& target, registry::ImportOptions options, size_t request_bytes);

  Status add(std::string_view line);
  // Sends the rest, and returns the sum of all replies.
  Result<registry::ImportOutcome> finish();

  [[nodiscard]] bool has_sent() const { return has_sent_; }

 private:
  Status send();
  Status await_all_but(size_t count);

  const Registry& target_;
  const registry::ImportOptions options_;
  const size_t most_bytes_;
  std::string items_;
  size_t count_ = 0;
  bool is_in_any_order_ = true;  // Whether it can be stored before or after its neighbours.
  bool was_in_any_order_ = false;
  bool has_sent_ = false;
  registry::ImportOutcome total_;
  std::deque<std::future<Result<registry::ImportOutcome>>> under_way_;
};

}  // namespace tenet::cli
