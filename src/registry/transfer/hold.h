// A transfer: an import or a migration, which takes many commits. From its beginning to its end it
// holds off other changes to schemas, also across restarts, since those could take an ID or a
// version number that it has yet to bring.
#pragma once

#include <span>

#include "registry/transaction.h"

namespace tenet::registry {

enum class TransferKind { import, migration };

constexpr auto names_of(TransferKind) {
  return std::to_array<std::string_view>({"import", "migration"});
}

struct Transfer {
  TransferKind kind = TransferKind::import;
  std::string source;  // An export's checksum, or a registry's address.
  std::string run;     // Names the one process that may go on with it.
  int64_t started_ms = 0;
  int64_t changes = 0;
  // All that the registry holds came from `source`, so what that deletes may be deleted here.
  bool is_mirror = false;
  int64_t audit_sequence = 0;  // Of the last entry before it began.

  static Result<Transfer> from_json(const json::Value& body);
};

constexpr auto members_of(api::Of<Transfer>) {
  using api::Member;
  return std::tuple{Member{"kind", &Transfer::kind},
                    Member{"source", &Transfer::source},
                    Member{"run", &Transfer::run},
                    Member{"started", &Transfer::started_ms},
                    Member{"changes", &Transfer::changes},
                    Member{"mirror", &Transfer::is_mirror},
                    Member{"auditSequence", &Transfer::audit_sequence}};
}

// The kind of the extras in which transfers keep their notes.
constexpr std::string_view transfer_kind = "transfer";

std::optional<Transfer> open_transfer(const State& state);
// Fails with Code::conflict if it has ended, or another run has taken it over.
Result<Transfer> transfer_of_run(const State& state, std::string_view run);

// Of `wanted`, the kind, source and run count. An open transfer from that source is taken over.
Result<Transfer> begin_transfer(Transaction& txn, const Transfer& wanted);
// Notes its progress, which is also what lets the transaction's other records through.
void continue_transfer(Transaction& txn, const Transfer& transfer);
// `run` is that of a transfer that is complete, or empty to give up whichever is open.
Status end_transfer(Transaction& txn, std::string_view run);

// Fails if a transfer is open and `records` would get in its way.
Status require_not_held(const State& state, std::span<const Record> records);

}  // namespace tenet::registry
