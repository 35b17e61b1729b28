// A command's result, as `--output table|json` asks for it.
#pragma once

#include <cstdint>
#include <variant>

#include "cli/options.h"

namespace tenet::cli {

class Table {
 public:
  using Cell = std::variant<std::string, int64_t>;

  // Declares `--output`. The names are JSON keys, and in capitals the headings.
  Table(Options& options, std::vector<std::string> columns);
  Table(const Table&) = delete;
  Table& operator=(const Table&) = delete;

  void add(std::vector<Cell> row) { rows_.push_back(std::move(row)); }
  [[nodiscard]] bool empty() const { return rows_.empty(); }
  // Aligned columns under their headings, or an array of objects.
  [[nodiscard]] Status print() const;

 private:
  [[nodiscard]] std::string as_json() const;
  [[nodiscard]] std::string as_columns() const;

  std::string style_ = "table";
  std::vector<std::string> columns_;
  std::vector<std::vector<Cell>> rows_;
};

}  // namespace tenet::cli
