#pragma once

#include <mutex>

#include "store/log.h"
#include "store/sqlite/database.h"

namespace tenet::store {

// Queries of the audit table. They have a connection of their own, so that a long one never holds
// up the first read of a schema. `read` is safe on any thread.
class AuditReader {
 public:
  Status open(const std::string& path);
  Result<std::vector<api::AuditEntry>> read(const AuditQuery& query);

 private:
  static constexpr int64_t stretch_entries = 256;

  // A run of sequence numbers, and the bounds of their times.
  struct Stretch {
    int64_t first = 0;
    int64_t last = 0;
    int64_t earliest_ms = 0;
    int64_t latest_ms = 0;
  };

  // The same query, without the stretches at either end that its times rule out.
  Result<AuditQuery> narrowed(AuditQuery query);
  Result<bool> has_long_trail(const std::string& subject);
  // Extends the stretches up to that sequence number.
  Status summarise(int64_t last);
  Result<std::vector<api::AuditEntry>> select(const AuditQuery& query);

  std::vector<Stretch> stretches_;
  std::mutex mutex_;
  Database database_;
};

}  // namespace tenet::store
