// Reading a user's file. The path "-" means standard input.
#pragma once

#include <string>
#include <string_view>

#include "base/failure.h"

namespace tenet::cli {

// How messages name `path`.
std::string_view input_name(std::string_view path);

// An open file, closed when destroyed.
class Input {
 public:
  static Result<Input> open(const std::string& path);
  Input(Input&& other) noexcept;
  Input& operator=(Input&&) = delete;
  ~Input();

  // Waits for some bytes, and appends at most `most`. Returns how many: 0 at the end.
  Result<size_t> append_to(std::string& buffer, size_t most);

  [[nodiscard]] int descriptor() const { return descriptor_; }
  [[nodiscard]] const std::string& name() const { return name_; }

 private:
  Input(int descriptor, std::string_view name) : descriptor_(descriptor), name_(name) {}

  int descriptor_;
  std::string name_;
};

// All of the file, unless it is longer than `max_bytes`.
Result<std::string> read_bytes(const std::string& path, size_t max_bytes);

// As `read_bytes`, for a file that must be UTF-8. Drops a byte order mark.
Result<std::string> read_text(const std::string& path, size_t max_bytes = 16 << 20);

}  // namespace tenet::cli
