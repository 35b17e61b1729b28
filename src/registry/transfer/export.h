// Writes out all of one state, a part at a time.
#pragma once

#include "registry/transaction.h"
#include "registry/transfer/envelope.h"

namespace tenet::registry {

// The next entries after the sequence number `after`, up to and including `last`.
using ReadAudit = std::function<Result<std::vector<api::AuditEntry>>(int64_t after, int64_t last)>;

// Appends some lines, and returns whether there are more. A failure becomes the last line.
using ExportParts = std::function<bool(std::string& out, Facts& facts)>;

// Fails unless the caller may read everything. The result needs the transaction's state and caller
// to stay alive. Of `header`, the release and the store must be given.
Result<ExportParts> begin_export(const Transaction& txn, ExportHeader header, ReadAudit read_audit);

}  // namespace tenet::registry
