// A command's result, as `--output table|json` asks for it.
#pragma once

#include <cstdint>
#include <variant>

#include "cli/options.h"

namespace tenet::cli {

// For a result that is more than rows.
class OutputStyle {
 public:
  // Declares `--output`.
  explicit OutputStyle(Options& options);
  OutputStyle(const OutputStyle&) = delete;
  OutputStyle& operator=(const OutputStyle&) = delete;

  [[nodiscard]] bool is_json() const { return name_ == "json"; }

 private:
  std::string name_ = "table";
};

// These write to standard output, with whatever could steer a terminal escaped.
Status print_json(std::string_view json);  // One value, as one line.
Status print_text(std::string_view lines);

inline const char* yes_or_no(bool value) { return value ? "yes" : "no"; }

// Lines of "Label:  value", aligned. An empty value has no line.
std::string labelled_lines(const std::vector<std::pair<std::string, std::string>>& values);

class Table {
 public:
  using Cell = std::variant<std::string, int64_t>;

  // Declares `--output`. The names are JSON keys, and in capitals the headings.
  Table(Options& options, std::vector<std::string> columns);
  // Declares nothing, and prints columns.
  explicit Table(std::vector<std::string> columns) : columns_(std::move(columns)) {}

  void add(std::vector<Cell> row) { rows_.push_back(std::move(row)); }
  [[nodiscard]] bool empty() const { return rows_.empty(); }
  [[nodiscard]] bool is_json() const { return style_ && style_->is_json(); }
  // Aligned columns under their headings, or an array of objects.
  [[nodiscard]] Status print() const;
  [[nodiscard]] std::string as_columns() const;

 private:
  [[nodiscard]] std::string as_json() const;

  std::optional<OutputStyle> style_;
  std::vector<std::string> columns_;
  std::vector<std::vector<Cell>> rows_;
};

// Makes room for one more line.
void widen_columns(std::vector<size_t>& widths, std::span<const std::string> cells);
// One line of a table. Each cell but the last is filled to its width, and two spaces follow it.
std::string aligned_line(std::span<const std::string> cells, std::span<const size_t> widths);

}  // namespace tenet::cli
