#include "server/signin/small_file.h"

#include <filesystem>
#include <fstream>

namespace tenet::server {

Result<std::string> read_small_file(const std::string& path) {
  constexpr size_t most_bytes = 4 << 20;
  // A pipe or a device has no size, and could not be read a second time.
  std::error_code error;
  const size_t size = std::filesystem::file_size(path, error);
  if (!error && size > most_bytes) error = std::make_error_code(std::errc::file_too_large);
  if (!error) {
    std::string content(size, '\0');
    errno = EIO;  // What a file that has just shrunk amounts to.
    if (std::ifstream(path, std::ios::binary).read(content.data(), std::ssize(content))) {
      return content;
    }
    error.assign(errno, std::generic_category());
  }
  return fail(Code::io_failed, "Cannot read {}: {}", path, error.message());
}

}  // namespace tenet::server
