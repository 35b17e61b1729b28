// What a level asks for, and the explained verdict on schemas that are already parsed.
#pragma once

#include <functional>
#include <memory>

#include "explain/explain.h"
#include "schema/parsed_schema.h"

namespace tenet::explain {

bool is_transitive(api::Level level);
bool checks(api::Level level, Direction direction);

struct Operand {
  Format format = Format::avro;
  std::shared_ptr<const ParsedSchema> schema;
  std::optional<int32_t> version;
};

// Newest first, and parsed only when needed.
struct History {
  size_t size = 0;
  std::function<Result<Operand>(size_t index)> at;
};

// `source` is `fresh` as its author wrote it. `budget` pays for the verdict alone: explaining has
// allowances of its own, and running out of those only makes the report say less.
Result<Report> report_on(const Operand& fresh, const Source& source, const History& history,
                         const Options& options, Budget& budget);

// Only the problems, on a smaller allowance: what `summary` needs.
Result<Report> brief_report_on(const Operand& fresh, const Operand& earlier, const Options& options,
                               Budget& budget);

// For each part of an explanation: about a third of a second.
constexpr size_t explanation_steps = 10'000'000;

}  // namespace tenet::explain
