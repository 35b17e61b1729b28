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
  std::mutex mutex_;
  Database database_;
};

}  // namespace tenet::store
