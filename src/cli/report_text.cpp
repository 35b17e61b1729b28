#include "cli/report_text.h"

#include <algorithm>

#include "api/config.h"
#include "cli/printable.h"
#include "cli/table.h"
#include "json/parse.h"

namespace tenet::cli {
namespace {

// Longer ones would push the problems off the screen. JSON output has them whole.
constexpr size_t longest_example_bytes = 1000;
constexpr ptrdiff_t longest_corrected_lines = 100;

bool is_nested(const json::Value& value) { return value.if_array() || value.if_object(); }

void write_indented(const json::Value& value, const std::string& margin, std::string& out) {
  const std::string inner = margin + "  ";
  const char* separator = "";
  const json::Array* items = value.if_array();
  const json::Object* members = value.if_object();
  if (items != nullptr) {
    const bool is_tall = std::ranges::any_of(*items, is_nested);
    out += '[';
    for (const json::Value& item : *items) {
      out.append(std::exchange(separator, is_tall ? "," : ", ")).append(is_tall ? inner : "");
      write_indented(item, inner, out);
    }
    out.append(is_tall ? margin : "") += ']';
  } else if (members != nullptr && !members->empty()) {
    out += '{';
    for (const auto& [key, member] : *members) {
      out.append(std::exchange(separator, ",")).append(inner).append(api::to_json(key)) += ": ";
      write_indented(member, inner, out);
    }
    out.append(margin) += '}';
  } else {
    out += json::to_text(value);
  }
}

std::string example_text(const explain::Problem& problem) {
  if (!problem.example) {
    return problem.no_example ? std::string(explain::sentence_for(*problem.no_example)) : "";
  }
  return fmt::format("{}{}{}, written with the {} schema", problem.example_type,
                     problem.example_type.empty() ? "" : " ",
                     excerpt(json::to_text(*problem.example), longest_example_bytes),
                     problem.direction == Direction::forward ? "new" : "old");
}

char mark_of(explain::Change::Kind kind) {
  if (kind == explain::Change::Kind::added) return '+';
  return kind == explain::Change::Kind::removed ? '-' : '~';
}

std::string corrected_text(const explain::Report& report, Format format) {
  if (report.corrected.empty()) return {};
  const std::string text = definition_text(report.corrected, format);
  if (std::ranges::count(text, '\n') <= longest_corrected_lines) {
    return "\nThis corrected schema passes:\n" + text;
  }
  return "\nA corrected schema that passes is in --output json, as `corrected`.\n";
}

}  // namespace

std::string counted(size_t count, std::string_view noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

std::string definition_text(std::string_view schema, Format format) {
  std::string text(trim(schema));
  std::erase(text, '\r');
  if (format == Format::protobuf || text.find('\n') != std::string::npos) return text + '\n';
  const Result<json::Value> value = json::parse(schema, {.non_finite = true});
  if (!value) return text + '\n';
  text.clear();
  write_indented(*value, "\n", text);
  return printable_json(text) + '\n';
}

std::string problems_text(const explain::Report& report, std::string_view indent) {
  std::string text;
  for (const explain::Problem& problem : report.problems) {
    text += fmt::format("{}{}", indent, printable(problem.kind));
    if (!problem.path.empty()) text += " at " + printable(problem.path);
    if (problem.version) text += fmt::format(", against version {}", *problem.version);
    text += fmt::format("\n{}  {}\n", indent, printable(problem.message));
    const std::string details = labelled_lines(
        {{"Example", example_text(problem)}, {"Outcome", problem.outcome}, {"Fix", problem.fix}});
    for (const std::string_view line : split(details, '\n')) {
      if (!line.empty()) text += fmt::format("{}  {}\n", indent, line);
    }
  }
  return text;
}

std::string changes_text(const std::vector<explain::Change>& changes, std::string_view indent) {
  std::string text;
  for (const explain::Change& change : changes) {
    text += fmt::format("{}{} {}\n", indent, mark_of(change.kind), printable(change.message));
  }
  return text;
}

std::string report_text(const explain::Report& report, Format format) {
  std::string text =
      fmt::format("{} under {}.\n", report.compatible ? "Compatible" : "Incompatible",
                  api::name_of(report.level));
  if (!report.changes.empty()) {
    text += report.compared_with
                ? fmt::format("\nChanges from version {}:\n", *report.compared_with)
                : "\nChanges:\n";
    text += changes_text(report.changes, "  ");
  }
  if (!report.problems.empty()) text += "\nProblems:\n" + problems_text(report, "  ");
  return text + corrected_text(report, format);
}

Status print_report(const explain::Report& report, Format format, bool as_json) {
  std::string json;
  json::Writer out(json);
  explain::write_members(out.begin_object(), report);
  out.end_object();
  TENET_TRY(as_json ? print_json(json) : print_text(report_text(report, format)));
  if (report.compatible) return {};
  return fail(Code::incompatible_schema, "The schema is incompatible: {}",
              counted(report.problems.size(), "problem"));
}

}  // namespace tenet::cli
