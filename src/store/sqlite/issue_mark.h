// How many IDs a store had issued, kept in a small file beside it.
//
// SQLite takes a damaged or missing WAL for the end of the log, and so does an older copy of the
// database look sound. Either would issue IDs a second time. The mark is written after each commit
// and never synced: it may lag, but it is ahead only if acknowledged writes are gone.
#pragma once

#include <filesystem>
#include <fstream>

#include "base/failure.h"

namespace tenet::store {

class IssueMark {
 public:
  explicit IssueMark(std::filesystem::path path) : path_(std::move(path)) {}

  // Writes nothing.
  [[nodiscard]] Status check(size_t ids_issued) const;
  // A failure is ignored: the mark then lags.
  void set(size_t ids_issued);

 private:
  std::filesystem::path path_;
  std::ofstream file_;
  size_t marked_ = 0;
};

}  // namespace tenet::store
