#include "cli/table.h"

#include <algorithm>
#include <array>

#include "cli/output.h"
#include "cli/printable.h"
#include "json/writer.h"

namespace tenet::cli {
namespace {

// One longer cell does not push every other row off the screen.
constexpr size_t widest_column = 120;

}  // namespace

OutputStyle::OutputStyle(Options& options) {
  options.add_choice("output", {"table", "json"}, name_, "How to print the result");
}

Status print_json(std::string_view json) {
  TENET_TRY(write_output(printable_json(json) + '\n'));
  return {};
}

Status print_text(std::string_view lines) {
  TENET_TRY(write_output(printable_lines(lines)));
  return {};
}

void widen_columns(std::vector<size_t>& widths, std::span<const std::string> cells) {
  widths.resize(std::max(widths.size(), cells.size()));
  for (size_t i = 0; i < cells.size(); ++i) {
    widths[i] = std::max(widths[i], std::min(display_width(printable(cells[i])), widest_column));
  }
}

std::string aligned_line(std::span<const std::string> cells, std::span<const size_t> widths) {
  std::string line;
  size_t gap = 0;  // Held back, so that no line ends in spaces.
  for (size_t i = 0; i < cells.size(); ++i) {
    const std::string cell = printable(cells[i]);
    if (!cell.empty()) line.append(std::exchange(gap, 0), ' ').append(cell);
    if (i + 1 < cells.size()) gap += widths[i] - std::min(widths[i], display_width(cell)) + 2;
  }
  return line + '\n';
}

std::string labelled_lines(const std::vector<std::pair<std::string, std::string>>& values) {
  size_t width = 0;
  for (const auto& [label, value] : values) {
    if (!value.empty()) width = std::max(width, label.size() + 1);
  }
  std::string text;
  for (const auto& [label, value] : values) {
    if (!value.empty()) text += aligned_line(std::array{label + ':', value}, {&width, 1});
  }
  return text;
}

Table::Table(Options& options, std::vector<std::string> columns)
    : style_(std::in_place, options), columns_(std::move(columns)) {}

Status Table::print() const { return is_json() ? print_json(as_json()) : print_text(as_columns()); }

std::string Table::as_json() const {
  std::string text;
  json::Writer out(text);
  out.begin_array();
  for (const std::vector<Cell>& row : rows_) {
    out.begin_object();
    for (size_t i = 0; i < row.size(); ++i) {
      out.key(columns_[i]);
      const int64_t* number = std::get_if<int64_t>(&row[i]);
      number != nullptr ? out.integer(*number) : out.string(std::get<std::string>(row[i]));
    }
    out.end_object();
  }
  out.end_array();
  return text;
}

std::string Table::as_columns() const {
  std::vector<std::string> headings = columns_;
  for (std::string& heading : headings) {
    for (char& c : heading) c = static_cast<char>(std::toupper(c));
  }
  std::vector<std::string> line;
  const auto line_of = [&line](const std::vector<Cell>& row) -> const std::vector<std::string>& {
    line.resize(row.size());
    for (size_t i = 0; i < row.size(); ++i) {
      const int64_t* number = std::get_if<int64_t>(&row[i]);
      line[i] = number != nullptr ? std::to_string(*number) : std::get<std::string>(row[i]);
    }
    return line;
  };
  std::vector<size_t> widths;
  widen_columns(widths, headings);
  for (const std::vector<Cell>& row : rows_) widen_columns(widths, line_of(row));
  std::string text = aligned_line(headings, widths);
  for (const std::vector<Cell>& row : rows_) text += aligned_line(line_of(row), widths);
  return text;
}

}  // namespace tenet::cli
