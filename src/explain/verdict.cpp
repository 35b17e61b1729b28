#include "explain/verdict.h"

#include "api/content.h"
#include "explain/differences.h"
#include "explain/guide.h"

namespace tenet::explain {
namespace {

using api::Level;

constexpr size_t brief_steps = 3'000'000;
// One fix can uncover another problem, and edits that collide wait for the next round.
constexpr int most_corrections = 32;

// The problems of each direction with one earlier version. Forward comes first, as in Confluent.
struct Conflict {
  struct Side {
    Refusal refusal;
    std::vector<Problem> problems;
  };

  Operand earlier;  // Keeps the schema of `sides` alive.
  std::vector<Side> sides;
  bool format_differs = false;

  [[nodiscard]] bool empty() const { return sides.empty() && !format_differs; }
};

Result<Conflict> conflict_with(const Operand& fresh, const Operand& earlier, const Options& options,
                               Budget& budget) {
  Conflict conflict{earlier, {}, fresh.format != earlier.format};
  const Level level = options.level;
  for (const Direction direction : {Direction::forward, Direction::backward}) {
    if (conflict.format_differs || !checks(level, direction)) continue;
    const bool backward = direction == Direction::backward;
    const Refusal refusal{*(backward ? fresh : earlier).schema,
                          *(backward ? earlier : fresh).schema,
                          {direction, options.policy},
                          checks(level, Direction::forward) && checks(level, Direction::backward),
                          is_transitive(level)};
    TENET_ASSIGN(Incompatibilities found,
                 refusal.reader.can_read(refusal.writer, refusal.options, budget));
    std::vector<Problem> problems;
    for (Incompatibility& it : found) {
      problems.push_back({std::move(it.kind), std::move(it.path), std::move(it.message), direction,
                          earlier.version});
    }
    if (!problems.empty()) conflict.sides.push_back({refusal, std::move(problems)});
  }
  return conflict;
}

// With the newest version that has any.
Result<Conflict> first_conflict(const Operand& fresh, const History& history,
                                const Options& options, Budget& budget) {
  const size_t most = options.level == Level::none   ? 0
                      : is_transitive(options.level) ? SIZE_MAX
                                                     : 1;
  for (size_t i = 0; i < std::min(history.size, most); ++i) {
    TENET_ASSIGN(const Operand earlier, history.at(i));
    TENET_ASSIGN(Conflict conflict, conflict_with(fresh, earlier, options, budget));
    if (!conflict.empty()) return conflict;
  }
  return Conflict();
}

Problem format_problem(const Operand& fresh, const Operand& earlier) {
  return {.kind = "SCHEMA_TYPE_CHANGED",
          .message = fmt::format("The new schema is of type {}, and the old one of type {}",
                                 api::name_of(fresh.format), api::name_of(earlier.format)),
          .version = earlier.version,
          .fix = "Register it under a new subject, since no reader of one format reads another.",
          .no_example = NoExample::skipped};
}

std::vector<Problem> advised(const Operand& fresh, const Conflict& conflict, size_t steps) {
  if (conflict.format_differs) return {format_problem(fresh, conflict.earlier)};
  std::vector<Problem> all;
  for (auto [refusal, problems] : conflict.sides) {
    Budget budget(steps / conflict.sides.size());
    guide_of(fresh.format).advise(refusal, problems, budget);
    for (Problem& problem : problems) {
      if (!problem.example && !problem.no_example) problem.no_example = NoExample::skipped;
      if (problem.fix.empty()) problem.fix = "Undo this change.";
      all.push_back(std::move(problem));
    }
  }
  return all;
}

Result<Operand> parse_revision(Format format, const Source& source, const Limits& limits,
                               Budget& budget) {
  constexpr size_t bytes_per_step = 2;
  size_t bytes = source.text.size();
  for (const Import& import : source.imports) bytes += import.text.size();
  if (!budget.spend(bytes / bytes_per_step)) return budget.exceeded();
  TENET_ASSIGN(auto schema,
               ParsedSchema::parse(format, source, {.strict = true, .limits = limits}));
  return Operand{format, std::move(schema)};
}

// Tenet takes .proto files that protoc refuses, but a correction must not turn a file into one.
bool is_as_valid(Format format, const Source& revised, const Source& source, const Limits& limits) {
  const ParseOptions validating{.strict = true, .validate_fields = true, .limits = limits};
  return format != Format::protobuf || ParsedSchema::parse(format, revised, validating) ||
         !ParsedSchema::parse(format, source, validating);
}

// Empty unless the edits end in a schema that passes.
Result<std::string> corrected(Operand fresh, const Source& source, Conflict conflict,
                              const History& history, const Options& options) {
  Budget budget(explanation_steps);
  std::string text(source.text);
  for (int round = 0; round < most_corrections && !conflict.format_differs; ++round) {
    std::optional<std::string> edited;
    for (const auto& [refusal, problems] : conflict.sides) {
      if (!edited) edited = guide_of(fresh.format).correct(refusal, text, problems, budget);
    }
    if (!edited || *edited == text) break;
    text = std::move(*edited);
    TENET_ASSIGN(fresh,
                 parse_revision(fresh.format, {text, source.imports}, options.limits, budget));
    TENET_ASSIGN(conflict, first_conflict(fresh, history, options, budget));
    if (!conflict.empty()) continue;
    return is_as_valid(fresh.format, {text, source.imports}, source, options.limits) ? text : "";
  }
  return "";
}

}  // namespace

bool is_transitive(Level level) { return level >= Level::backward_transitive; }

bool checks(Level level, Direction direction) {
  if (level == Level::full || level == Level::full_transitive) return true;
  if (direction == Direction::forward) {
    return level == Level::forward || level == Level::forward_transitive;
  }
  return level == Level::backward || level == Level::backward_transitive;
}

Result<Report> report_on(const Operand& fresh, const Source& source, const History& history,
                         const Options& options, Budget& budget) {
  TENET_ASSIGN(Conflict conflict, first_conflict(fresh, history, options, budget));
  Report report{conflict.empty(), options.level, advised(fresh, conflict, explanation_steps)};
  if (history.size == 0) return report;
  // Under NONE, the latest version need not even parse.
  if (const Result<Operand> latest = history.at(0)) {
    Budget allowance(explanation_steps);
    if (auto changes = differences(*latest, fresh, allowance)) {
      report.compared_with = latest->version;
      report.changes = std::move(*changes);
    }
  }
  if (!report.compatible) {
    report.corrected = corrected(fresh, source, std::move(conflict), history, options).value_or("");
  }
  return report;
}

Result<Report> brief_report_on(const Operand& fresh, const Operand& earlier, const Options& options,
                               Budget& budget) {
  TENET_ASSIGN(const Conflict conflict, conflict_with(fresh, earlier, options, budget));
  return Report{conflict.empty(), options.level, advised(fresh, conflict, brief_steps)};
}

}  // namespace tenet::explain
