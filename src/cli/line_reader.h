// A file or a pipe of records, one to a line.
#pragma once

#include <functional>
#include <optional>

#include "cli/input.h"

namespace tenet::cli {

class LineReader {
 public:
  static constexpr size_t max_line_bytes = 64 << 20;

  // `should_go_on` is asked before each read and while waiting. If it says no, the input ends
  // without its unfinished line.
  explicit LineReader(
      Input input, std::function<bool()> should_go_on = [] { return true; })
      : input_(std::move(input)), should_go_on_(std::move(should_go_on)) {}

  // The next line that is not blank, without its LF or CRLF, valid until the next call. Absent at
  // the end. A line that is too long or is not UTF-8 is an error.
  Result<std::optional<std::string_view>> next();

  // Of the line last returned.
  [[nodiscard]] size_t number() const { return number_; }
  // Puts the file's name and a line's number in front of the message.
  [[nodiscard]] Error at_line(size_t number, const Error& error) const;

 private:
  Result<std::optional<std::string_view>> next_raw();
  [[nodiscard]] bool await_input() const;

  Input input_;
  std::function<bool()> should_go_on_;
  std::string buffer_;
  size_t start_ = 0;
  size_t number_ = 0;
  bool at_end_ = false;
};

}  // namespace tenet::cli
