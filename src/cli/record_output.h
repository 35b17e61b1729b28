// Buffers the lines of `tenet consume`. A record's offset may be committed only once the whole of
// its line has been written.
#pragma once

#include <string>
#include <vector>

#include "kafka/consumer.h"

namespace tenet::cli {

class RecordOutput {
 public:
  explicit RecordOutput(kafka::Consumer& consumer) : consumer_(consumer) {}

  // Append a record's line here, then call `end_record`.
  std::string& buffer() { return buffer_; }
  Status end_record(const kafka::Record& record);
  Status flush();

  // True once a write was cut short, by an interrupt or a closed pipe.
  [[nodiscard]] bool has_ended() const { return has_ended_; }
  [[nodiscard]] size_t records_written() const { return records_written_; }

 private:
  struct Line {
    size_t end;
    size_t run;
    int64_t offset;
  };

  kafka::Consumer& consumer_;
  std::string buffer_;
  std::vector<Line> lines_;
  std::vector<kafka::Position> runs_;  // One for each stretch of lines from one partition.
  size_t records_written_ = 0;
  bool has_ended_ = false;
};

}  // namespace tenet::cli
