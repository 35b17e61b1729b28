// A command's side of a transfer: it opens one in the target, sends items in batches, and ends it.
#pragma once

#include "cli/registry_options.h"
#include "registry/transfer/hold.h"
#include "registry/transfer/import.h"

namespace tenet::cli {

// Calls `take` with each item's line, with or without its line feed.
using TakeLine = std::function<Status(std::string_view line)>;
using Lines = std::function<Status(const TakeLine& take)>;

// The reply to `PUT /transfer`.
struct TransferStart {
  bool is_resumed = false;
  bool is_mirror = false;
  bool has_ids = false;  // Whether the target has ever issued any.
  int64_t request_bytes = 0;
};

class TransferSession {
 public:
  static Result<TransferSession> begin(Registry target, registry::TransferKind kind,
                                       std::string source);

  [[nodiscard]] const TransferStart& start() const { return start_; }
  [[nodiscard]] Status require_room(size_t line_bytes) const;

  // Changes nothing. Prints each conflict, and fails if there is one.
  Status check(const Lines& lines, registry::ImportOptions options);
  // Warns of what was kept. Stops if the program is interrupted.
  Result<registry::ImportOutcome> send(const Lines& lines, const registry::ImportOptions& options);
  // False once another run has taken the transfer over or ended it.
  [[nodiscard]] Result<bool> is_still_ours() const;

  Status complete();
  // Ends the transfer if the target is as it was before it. Otherwise that stays open, and `advice`
  // is added to the error.
  Failure give_up(const Error& error, std::string_view advice);

 private:
  TransferSession(Registry target, std::string run)
      : target_(std::move(target)), run_(std::move(run)) {}

  Result<registry::ImportOutcome> send_batches(const Lines& lines, registry::ImportOptions options);

  Registry target_;
  std::string run_;
  TransferStart start_;
  bool may_have_changed_ = false;
};

// Ends whichever transfer is open, and says what it did.
Status release_transfer(const Registry& target);

// Fails once the program has been interrupted.
Status require_uninterrupted();

// "10001; 10004 in .eu (a gap of 10000)"
std::string describe_next_ids(const registry::ImportOutcome& outcome, int32_t gap);

}  // namespace tenet::cli
