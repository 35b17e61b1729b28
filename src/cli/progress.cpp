#include "cli/progress.h"

#include <algorithm>

#include <fmt/core.h>
#include <unistd.h>

#include "cli/printable.h"

namespace tenet::cli {
namespace {

using Clock = std::chrono::steady_clock;

constexpr std::chrono::milliseconds draw_interval{200};
constexpr size_t bar_width = 30;
constexpr const char* erase_line = "\r\x1b[K";

}  // namespace

Progress::Progress(std::string label, size_t total)
    : label_(std::move(label)),
      total_(total),
      is_terminal_(isatty(STDERR_FILENO) != 0),
      next_draw_(Clock::now() + draw_interval) {}

void Progress::advance(size_t count) {
  done_ += count;
  if (!is_terminal_ || Clock::now() < next_draw_) return;
  next_draw_ = Clock::now() + draw_interval;
  std::string amount = std::to_string(done_);
  if (total_ != 0) {
    const std::string filled(std::min(done_, total_) * bar_width / total_, '#');
    amount = fmt::format("[{:.<{}}] {}/{}", filled, bar_width, done_, total_);
  }
  std::fputs(fmt::format("{}{} {}", erase_line, printable(label_), amount).c_str(), stderr);
  is_drawn_ = true;
}

void Progress::clear() {
  if (is_drawn_) std::fputs(erase_line, stderr);
  is_drawn_ = false;
}

}  // namespace tenet::cli
