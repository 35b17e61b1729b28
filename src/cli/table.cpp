#include "cli/table.h"

#include <algorithm>

#include "cli/output.h"
#include "json/writer.h"

namespace tenet::cli {

Table::Table(Options& options, std::vector<std::string> columns) : columns_(std::move(columns)) {
  options.add_choice("output", {"table", "json"}, style_, "How to print the result");
}

Status Table::print() const {
  TENET_TRY(write_output(style_ == "json" ? as_json() : as_columns()));
  return {};
}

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
  return text + '\n';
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
    for (size_t i = 0; i + 1 < line.size(); ++i)
      widths[i] = std::max(widths[i], line[i].size() + 2);
  }
  std::string text;
  for (const std::vector<std::string>& line : lines) {
    for (size_t i = 0; i < line.size(); ++i) text += fmt::format("{:<{}}", line[i], widths[i]);
    text += '\n';
  }
  return text;
}

}  // namespace tenet::cli
