#include "cli/record_output.h"

#include <algorithm>

#include "cli/output.h"

namespace tenet::cli {

Status RecordOutput::end_record(const kafka::Record& record) {
  if (runs_.empty() || runs_.back().partition != record.partition() ||
      runs_.back().topic != record.topic()) {
    runs_.push_back({std::string(record.topic()), record.partition()});
  }
  lines_.push_back({buffer_.size(), runs_.size() - 1, record.offset()});
  // Skipped records add lines but no bytes.
  const bool is_full = buffer_.size() >= 64 << 10 || lines_.size() >= 8192;
  return is_full ? flush() : Status();
}

Status RecordOutput::flush() {
  if (lines_.empty()) return {};
  Result<size_t> written = write_output(buffer_);
  const size_t bytes = written.value_or(0);
  has_ended_ = !written || bytes < buffer_.size();
  lines_.erase(std::ranges::upper_bound(lines_, bytes, {}, &Line::end), lines_.end());
  records_written_ += lines_.size();
  for (const Line& line : lines_) runs_[line.run].offset = line.offset;
  runs_.resize(lines_.empty() ? 0 : lines_.back().run + 1);
  for (const kafka::Position& run : runs_) consumer_.mark_done(run);
  buffer_.clear();
  lines_.clear();
  runs_.clear();
  TENET_TRY(written);
  return {};
}

}  // namespace tenet::cli
