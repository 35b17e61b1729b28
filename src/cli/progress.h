// A progress bar on standard error. It shows only on a terminal, and only once the work is slow.
#pragma once

#include <chrono>
#include <string>

namespace tenet::cli {

// For one thread. Destroying it clears its line.
class Progress {
 public:
  // A `total` of 0 is unknown, and then only the count shows.
  explicit Progress(std::string label, size_t total = 0);
  Progress(const Progress&) = delete;
  Progress& operator=(const Progress&) = delete;
  ~Progress() { clear(); }

  void advance(size_t count = 1);
  void set_total(size_t total) { total_ = total; }
  // Makes room for other output. The next `advance` may draw again.
  void clear();

 private:
  std::string label_;
  size_t total_;
  size_t done_ = 0;
  bool is_terminal_;
  bool is_drawn_ = false;
  std::chrono::steady_clock::time_point next_draw_;
};

}  // namespace tenet::cli
