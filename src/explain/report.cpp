#include "explain/report.h"

#include <algorithm>

#include "api/config.h"
#include "base/controls.h"

namespace tenet {

constexpr auto names_of(Direction) {
  return std::to_array<std::string_view>({"backward", "forward"});
}

}  // namespace tenet

// An example may be any value, and `null` is not the same as none.
namespace tenet::json {

static Status read_member(const Value& object, std::string_view key, std::optional<Value>& out) {
  out = *object.find(key);
  return {};
}

static void write_member(Writer& out, std::string_view key, const std::optional<Value>& value) {
  if (value) out.key(key).value(*value);
}

}  // namespace tenet::json

namespace tenet::explain {

constexpr auto names_of(NoExample) {
  return std::to_array<std::string_view>({"rule", "not-found", "skipped"});
}

constexpr auto names_of(Change::Kind) {
  return std::to_array<std::string_view>(
      {"added", "removed", "renamed", "retyped", "required", "default", "symbols", "property",
       "doc", "order", "reference", "metadata", "format", "spelling", "text", "deleted"});
}

using api::Member;

constexpr auto members_of(api::Of<Problem>) {
  return std::tuple{Member{"kind", &Problem::kind},
                    Member{"path", &Problem::path},
                    Member{"message", &Problem::message},
                    Member{"direction", &Problem::direction},
                    Member{"version", &Problem::version},
                    Member{"fix", &Problem::fix},
                    Member{"example", &Problem::example},
                    Member{"exampleType", &Problem::example_type},
                    Member{"exampleHex", &Problem::example_hex},
                    Member{"outcome", &Problem::outcome},
                    Member{"noExample", &Problem::no_example}};
}

constexpr auto members_of(api::Of<Change>) {
  return std::tuple{Member{"kind", &Change::kind}, Member{"path", &Change::path},
                    Member{"old", &Change::before}, Member{"new", &Change::after},
                    Member{"message", &Change::message}};
}

constexpr auto members_of(api::Of<Report>) {
  return std::tuple{
      Member{"compatible", &Report::compatible},      Member{"level", &Report::level},
      Member{"problems", &Report::problems},          Member{"corrected", &Report::corrected},
      Member{"comparedWith", &Report::compared_with}, Member{"changes", &Report::changes}};
}

constexpr auto members_of(api::Of<Nearest::Holder>) {
  return std::tuple{Member{"subject", &Nearest::Holder::subject},
                    Member{"version", &Nearest::Holder::version}};
}

constexpr auto members_of(api::Of<Nearest>) {
  return std::tuple{Member{"subject", &Nearest::subject}, Member{"version", &Nearest::version},
                    Member{"id", &Nearest::id}, Member{"differences", &Nearest::differences},
                    Member{"heldBy", &Nearest::held_by}};
}

namespace {

constexpr size_t longest_sentence = 400;
constexpr size_t longest_example = 200;
constexpr size_t differences_in_summary = 3;

std::string and_more(size_t count, std::string_view noun) {
  if (count == 0) return "";
  return fmt::format(" ({} more {}{}.)", count, noun, count == 1 ? "" : "s");
}

}  // namespace

void write_members(json::Writer& out, const Report& report) {
  api::write_members(out, report);
  // So that a script can loop over them with no test.
  if (report.problems.empty()) out.key("problems").raw("[]");
  if (report.changes.empty()) out.key("changes").raw("[]");
}

void write_members(json::Writer& out, const Nearest& nearest) {
  api::write_members(out, nearest);
  if (nearest.differences.empty()) out.key("differences").raw("[]");
}

void write_changes(json::Writer& out, const std::vector<Change>& changes) {
  api::write(out, changes);
}

Result<Report> read_report(const json::Value& object) { return api::read_as<Report>(object); }
Result<std::vector<Change>> read_changes(const json::Value& array) {
  return api::read_as<std::vector<Change>>(array);
}

std::string_view name_of(Change::Kind kind) { return api::name_of(kind); }

std::string_view sentence_for(NoExample reason) {
  switch (reason) {
    case NoExample::rule: return "The rule refuses this although it breaks no record.";
    case NoExample::not_found: return "No breaking record was found.";
    case NoExample::skipped: break;
  }
  return "No breaking record was looked for.";
}

std::string summary(const Report& report) {
  if (report.problems.empty()) return "";
  const auto with_example = std::ranges::find_if(
      report.problems, [](const Problem& problem) { return problem.example.has_value(); });
  const Problem& problem =
      with_example == report.problems.end() ? report.problems.front() : *with_example;
  std::string line;
  if (problem.example) {
    line = fmt::format("Example, written with the {} schema: {}. {}",
                       problem.direction == Direction::forward ? "new" : "old",
                       excerpt(json::to_text(*problem.example), longest_example),
                       excerpt(problem.outcome, longest_sentence));
  } else {
    line = sentence_for(problem.no_example.value_or(NoExample::skipped));
  }
  if (!problem.fix.empty()) line += " Fix: " + excerpt(problem.fix, longest_sentence);
  return without_controls(line + and_more(report.problems.size() - 1, "problem"));
}

std::string summary(const Nearest& nearest) {
  std::string line = fmt::format("The nearest is version {} (ID {}) of `{}`.", nearest.version,
                                 nearest.id, excerpt(nearest.subject));
  const size_t shown = std::min(nearest.differences.size(), differences_in_summary);
  if (shown > 0) line += " Compared with it:";
  for (size_t i = 0; i < shown; ++i) {
    line += " " + excerpt(nearest.differences[i].message, longest_sentence / 2);
  }
  line += and_more(nearest.differences.size() - shown, "difference");
  if (nearest.held_by) {
    line += fmt::format(" This very schema is version {} of `{}`.", nearest.held_by->version,
                        excerpt(nearest.held_by->subject));
  }
  return without_controls(line);
}

}  // namespace tenet::explain
