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
  std::vector<std::vector<std::string>> lines{columns_};
  for (std::string& heading : lines.front()) {
    for (char& c : heading) c = static_cast<char>(std::toupper(c));
  }
  for (const std::vector<Cell>& row : rows_) {
    std::vector<std::string>& line = lines.emplace_back();
    for (const Cell& cell : row) {
      line.push_back(std::visit([](const auto& value) { return fmt::format("{}", value); }, cell));
    }
  }
  std::vector<size_t> widths(columns_.size());
  for (const std::vector<std::string>& line : lines) {
    for (size_t i = 0; i < line.size(); ++i) {
      widths[i] = std::max(widths[i], std::min(display_width(printable(line[i])), widest_column));
    }
  }
  std::string text;
  for (const std::vector<std::string>& line : lines) text += aligned_line(line, widths);
  return text;
}

}  // namespace tenet::cli
