#include "cli/plan_text.h"

#include <algorithm>

#include "api/config.h"
#include "base/text.h"
#include "cli/printable.h"
#include "cli/report_text.h"
#include "cli/table.h"

namespace tenet::cli {
namespace {

using registry::Plan;
using registry::PlanStep;
using Action = PlanStep::Action;

std::vector<std::string> step_heading(const PlanStep& step) {
  std::string version;
  if (step.action != Action::refused && step.version) {
    version = step.previous ? fmt::format("{} -> {}", *step.previous, *step.version)
                            : std::to_string(*step.version);
  }
  return {std::string(name_of(step.action)), step.subject, version, step.file};
}

std::string step_details(const PlanStep& step) {
  constexpr std::string_view indent = "    ";
  std::string text;
  const auto add = [&](std::string_view lines) {
    for (const std::string_view line : split(lines, '\n')) {
      text += fmt::format("{}{}\n", indent, printable(line));
    }
  };
  if (step.old_level && step.new_level) {
    add(fmt::format("Compatibility: {}{} -> {}", api::name_of(*step.old_level),
                    step.old_level == step.new_level ? " (inherited)" : "",
                    api::name_of(*step.new_level)));
  }
  if (step.action == Action::create) {
    for (const auto& [name, subject, version] : step.references) {
      add(fmt::format("`{}` is version {} of `{}`.", printable(name), version, subject));
    }
  }
  if (step.restores) add(fmt::format("The content is that of version {}.", *step.restores));
  if (step.report) text += changes_text(step.report->changes, indent);
  if (step.report && !step.report->problems.empty()) {
    add(fmt::format("Incompatible under {}:", api::name_of(step.report->level)));
    text += problems_text(*step.report, std::string(indent) + "  ");
    if (!step.report->corrected.empty())
      add("`tenet check` prints a corrected schema that passes.");
  } else if (!step.error.empty()) {
    add(step.error);
  }
  for (const std::string& warning : step.warnings) add("Warning: " + warning);
  return text;
}

std::string plan_summary(const Plan& plan) {
  using enum PlanStep::Action;
  std::string text;
  for (const Action action : {create, update, revert, configure, unchanged, refused}) {
    const auto count = std::ranges::count(plan.steps, action, &PlanStep::action);
    if (count == 0) continue;
    text += fmt::format("{}{} {}{}", text.empty() ? "" : ", ", count,
                        action == unchanged || action == refused ? "" : "to ", name_of(action));
  }
  const bool is_idle = plan.count_changes() + plan.count_refusals() == 0;
  return fmt::format("{}: {}.\n", is_idle ? "No changes" : "Plan", text);
}

}  // namespace

std::string plan_text(const Plan& plan) {
  std::vector<const PlanStep*> shown;
  for (const PlanStep& step : plan.steps) {
    if (step.action != Action::unchanged || !step.warnings.empty()) shown.push_back(&step);
  }
  if (shown.empty()) return plan_summary(plan);
  // Refusals go last, where they are seen.
  std::ranges::stable_partition(shown,
                                [](const PlanStep* it) { return it->action != Action::refused; });
  const std::vector<std::string> headings{"ACTION", "SUBJECT", "VERSION", "FILE"};
  std::vector<size_t> widths;
  widen_columns(widths, headings);
  for (const PlanStep* step : shown) widen_columns(widths, step_heading(*step));
  std::string text = aligned_line(headings, widths);
  for (const PlanStep* step : shown)
    text += aligned_line(step_heading(*step), widths) + step_details(*step);
  text += '\n' + plan_summary(plan);
  return plan.digest.empty() ? text : text + "Digest: " + plan.digest + '\n';
}

}  // namespace tenet::cli
