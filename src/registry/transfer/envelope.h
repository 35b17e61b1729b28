// The first and last lines of an export, which say what it is and prove that it is whole.
#pragma once

#include <map>

#include "api/codec.h"
#include "base/running_digest.h"

namespace tenet::registry {

constexpr int32_t export_format = 1;

struct ExportHeader {
  int32_t format = export_format;
  std::string release;
  std::string store;  // Names the audit trail that its sequence numbers belong to.
  int64_t time_ms = 0;
  int64_t versions = 0;
  bool has_access = false;  // Whether users and rules were included, if there were any.
};

void append_header(std::string& out, const ExportHeader& header);
bool starts_as_export(std::string_view text);
// `checksum` is of every line before this one.
void append_end(std::string& out, std::string_view checksum);
// In place of the end, once it is too late for an HTTP status.
void append_failure(std::string& out, const Error& error);

struct ExportSummary {
  ExportHeader header;
  std::map<std::string, int64_t, std::less<>> items;  // How many of each kind.
  size_t longest_line = 0;
  std::string checksum;

  [[nodiscard]] int64_t count(std::string_view kind) const;
};

// Given each line of what should be an export, without its line ending.
class ExportCheck {
 public:
  // Whether the line is an item, rather than the header or the end.
  Result<bool> add(std::string_view line);
  Result<ExportSummary> finish();

  [[nodiscard]] const ExportHeader& header() const { return summary_.header; }

 private:
  Status add_header(std::string_view line);
  Status add_end(std::string_view line);

  ExportSummary summary_;
  RunningSha256 digest_;
  bool has_begun_ = false;
};

}  // namespace tenet::registry
