// Where the registry's state is made durable.
#pragma once

#include "registry/state.h"

namespace tenet::store {

class Published;

// What one commit decided, and the rows that it touched.
struct Batch {
  std::vector<registry::Record> records;
  std::vector<registry::Change> changes;
  size_t ids_issued = 0;                     // In all, with this batch.
  const registry::State* outcome = nullptr;  // The state that it leads to.
  int64_t term = 0;
};

struct Outcome {
  enum class Kind {
    durable,
    not_written,  // Certainly absent, as after a rollback on a full disk.
    not_primary,  // Certainly absent, and for another node to write.
    unknown,      // It may turn up after a restart, so nothing may be decided on top of it.
  };

  Kind kind = Kind::durable;
  std::string cause;
};

// A run of the audit trail. Every bound is inclusive.
struct AuditQuery {
  static constexpr int64_t no_end = std::numeric_limits<int64_t>::max();

  int64_t first = 0;  // Sequence numbers.
  int64_t last = no_end;
  int64_t since_ms = 0;
  int64_t until_ms = no_end;
  std::optional<std::string> subject;
  bool newest_first = false;
  size_t limit = 1000;
  bool needs_all = false;  // Otherwise a node that is cut off from Kafka gives what it has.
};

class Log {
 public:
  virtual ~Log() = default;

  // Once, before anything else.
  virtual Result<registry::State> load() = 0;
  // Null, unless other nodes write to the log too. Such a log publishes every batch that it reads,
  // and `append` returns once it has read its own.
  virtual Published* published() { return nullptr; }
  // On any thread. It fails unless this node may write, and otherwise names its time as the
  // primary. Ask before taking the state that a batch is decided on.
  [[nodiscard]] virtual Result<int64_t> term() const { return 0; }
  // Refuses one command's records if they would make `append` fail.
  virtual Status admit(const registry::State& /*state*/,
                       std::span<const registry::Record> /*records*/) {
    return {};
  }
  // All of the batch or none. On the writer's thread only.
  virtual Outcome append(const Batch& batch) = 0;
  // On any thread. Null if a commit has removed the body.
  virtual Result<Ref<registry::Body>> read_body(const registry::Schema& schema) = 0;
  // On any thread. It may hold entries newer than a state, whose `audit_sequence` is the bound.
  virtual Result<std::vector<api::AuditEntry>> read_audit(const AuditQuery& query) = 0;

  // Made when the store was created.
  [[nodiscard]] virtual const std::string& id() const = 0;
};

}  // namespace tenet::store
