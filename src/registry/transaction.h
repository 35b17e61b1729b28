// One run of a query or command: the state it sees, and the records it decides on.
//
// Queries and commands are free functions of a Transaction. They hold every rule of the registry,
// and have no I/O, threads or clock, so running one again is always safe. A command that fails has
// changed nothing, whatever it added.
#pragma once

#include <list>

#include "registry/access.h"
#include "registry/facts.h"

namespace tenet::registry {

// The settings that rules depend on.
struct Rules {
  api::Level default_level = api::Level::backward;
  bool modes_locked = false;
  // The metadata and rules of one schema or config, as JSON. Later versions inherit them.
  size_t metadata_bytes = 256 << 10;
};

constexpr size_t few_attribute_bytes = 8 << 10;

// `state()` does not show the records added since the last `advance`.
class Transaction : public Access {
 public:
  Transaction(const State& state, const Caller& caller, Facts& facts, const Rules& rules,
              Timestamp now)
      : Access(state, caller),
        facts_(facts),
        rules_(rules),
        now_(now),
        last_audit_(state.audit_sequence) {}

  [[nodiscard]] Facts& facts() const { return facts_; }
  [[nodiscard]] const Rules& rules() const { return rules_; }
  [[nodiscard]] Timestamp now() const { return now_; }

  void add(Record record) { records_.push_back(std::move(record)); }
  // Adds an entry to the audit trail, with the next sequence number. It is the caller's, and of
  // now, unless it names a principal already.
  void audit(api::AuditEntry entry);
  // For a command made of several: lets the next one see what the last one added. Whatever was
  // taken from an earlier `state()` stays valid.
  void advance();
  // Advances, and frees the states in between, which a long batch would pile up. Of what was taken
  // from those, only schemas stay valid.
  void settle();

  // For a command whose parts fail separately. Taking a savepoint advances.
  struct Savepoint {
    State state;
    size_t records = 0;
  };
  [[nodiscard]] Savepoint savepoint();
  void roll_back(const Savepoint& savepoint);

  // Fails if that much metadata is too much, or too much for an I/O thread to copy.
  [[nodiscard]] Status admit_metadata(size_t bytes) const;

  std::vector<Record> take_records() { return std::move(records_); }

 private:
  Facts& facts_;
  const Rules& rules_;
  Timestamp now_;
  int64_t last_audit_;
  std::vector<Record> records_;
  size_t advanced_ = 0;
  std::list<State> steps_;
};

}  // namespace tenet::registry
