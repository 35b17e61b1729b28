#include "cli/line_reader.h"

#include <poll.h>

#include "base/text.h"

namespace tenet::cli {

Result<std::optional<std::string_view>> LineReader::next() {
  while (true) {
    TENET_ASSIGN(std::optional<std::string_view> line, next_raw());
    if (!line) return line;
    ++number_;
    // On any line, since files are often joined with `cat`.
    line = without_byte_order_mark(*line);
    if (line->ends_with('\r')) line->remove_suffix(1);
    if (trim(*line).empty()) continue;
    if (is_valid_utf8(*line)) return line;
    return Failure(at_line(number_, {Code::invalid_data, "The line is not UTF-8 text"}));
  }
}

Result<std::optional<std::string_view>> LineReader::next_raw() {
  size_t end = buffer_.find('\n', start_);
  while (end == std::string::npos) {
    buffer_.erase(0, std::exchange(start_, 0));
    const size_t held = buffer_.size();
    if (held > max_line_bytes) {
      const std::string why =
          fmt::format("The line is longer than the limit of {} MiB", max_line_bytes >> 20);
      return Failure(at_line(number_ + 1, {Code::invalid_data, why}));
    }
    if (at_end_ || !await_input()) return std::nullopt;
    const size_t wanted = std::min<size_t>(64 << 10, max_line_bytes + 1 - held);
    TENET_ASSIGN(const size_t count, input_.append_to(buffer_, wanted));
    at_end_ = count == 0;
    if (at_end_) buffer_ += '\n';
    end = buffer_.find('\n', held);
  }
  const size_t start = std::exchange(start_, end + 1);
  return std::string_view(buffer_).substr(start, end - start);
}

bool LineReader::await_input() const {
  pollfd waiting{input_.descriptor(), POLLIN, 0};
  while (should_go_on_()) {
    if (poll(&waiting, 1, 100) > 0) return true;
  }
  return false;
}

Error LineReader::at_line(size_t number, const Error& error) const {
  return {error.code, fmt::format("{}, line {}: {}", input_.name(), number, error.message)};
}

}  // namespace tenet::cli
