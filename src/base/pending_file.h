// A private file that is written under a temporary name. Unless it is committed, it is removed.
#pragma once

#include <filesystem>

#include "base/failure.h"

namespace tenet {

class PendingFile {
 public:
  // In the folder of `path`, the name that it is to have.
  static Result<PendingFile> create(std::filesystem::path path);
  PendingFile(PendingFile&& other) noexcept;
  PendingFile& operator=(PendingFile&&) = delete;
  ~PendingFile();

  [[nodiscard]] const std::string& temporary_path() const { return temporary_path_; }

  Status append(std::string_view bytes);
  // Syncs it, and then puts it in the place of any file of its name in one step.
  Status commit();

 private:
  explicit PendingFile(std::filesystem::path path);
  [[nodiscard]] Failure cannot_write() const;

  std::filesystem::path path_;
  std::string temporary_path_;
  int descriptor_ = -1;
};

}  // namespace tenet
