#pragma once

#include <filesystem>

#include "base/failure.h"

namespace tenet::store {

// A folder that this process alone may use, for as long as the object lives.
class DataFolder {
 public:
  // Creates the folder if need be, readable only by its owner.
  static Result<DataFolder> claim(const std::filesystem::path& path);

  DataFolder(DataFolder&& other) noexcept : lock_(std::exchange(other.lock_, -1)) {}
  DataFolder& operator=(DataFolder&&) = delete;
  ~DataFolder();

 private:
  explicit DataFolder(int lock) : lock_(lock) {}

  int lock_;
};

}  // namespace tenet::store
