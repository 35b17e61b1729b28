// What each format knows about explaining. Get at its own schema with schema/native.h.
#pragma once

#include <optional>
#include <span>
#include <string>

#include "explain/structure.h"
#include "schema/parsed_schema.h"

namespace tenet::explain {

// One direction of a check that failed.
struct Refusal {
  const ParsedSchema& reader;
  const ParsedSchema& writer;
  CheckOptions options;
  bool both_directions = false;  // The level is FULL, so a fix must also hold the other way.
  bool transitive = false;       // It must hold against every earlier version.

  [[nodiscard]] bool is_backward() const { return options.direction == Direction::backward; }
  [[nodiscard]] const ParsedSchema& newer() const { return is_backward() ? reader : writer; }
  [[nodiscard]] const ParsedSchema& older() const { return is_backward() ? writer : reader; }
};

// Stateless, so safe on any thread. All work is paid for from `budget`.
class Guide {
 public:
  virtual ~Guide() = default;

  // `problems` are all that the check found, in its order, with kind, path and message set. Gives
  // each a `fix`, and an example with its outcome or else `no_example`. Those left with neither
  // when the budget runs out count as skipped.
  virtual void advise(const Refusal& refusal, std::span<Problem> problems,
                      Budget& budget) const = 0;

  // `text`, which is the newer schema as its author wrote it, with whatever mechanical edits
  // address these problems; nothing if there are none. It keeps its references. The caller checks
  // the result, and comes back with any problems that remain.
  [[nodiscard]] virtual std::optional<std::string> correct(const Refusal& refusal,
                                                           std::string_view text,
                                                           std::span<const Problem> problems,
                                                           Budget& budget) const = 0;

  [[nodiscard]] virtual Result<Structure> structure(const ParsedSchema& schema,
                                                    Budget& budget) const = 0;
};

const Guide& avro_guide();
const Guide& json_guide();
const Guide& protobuf_guide();

const Guide& guide_of(Format format);

}  // namespace tenet::explain
