#include "cli/input.h"

#include <system_error>

#include <fcntl.h>
#include <unistd.h>

#include "base/text.h"

namespace tenet::cli {
namespace {

Failure cannot_read(std::string_view name) {
  return fail(Code::bad_request, "Cannot read {}: {}", name,
              std::generic_category().message(errno));
}

}  // namespace

std::string_view input_name(std::string_view path) { return path == "-" ? "standard input" : path; }

Result<Input> Input::open(const std::string& path) {
  const int descriptor = path == "-" ? fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0)
                                     : ::open(path.c_str(), O_RDONLY | O_CLOEXEC);
  if (descriptor < 0) return cannot_read(input_name(path));
  return Input(descriptor, input_name(path));
}

Input::Input(Input&& other) noexcept
    : descriptor_(std::exchange(other.descriptor_, -1)), name_(std::move(other.name_)) {}

Input::~Input() {
  if (descriptor_ >= 0) close(descriptor_);
}

Result<size_t> Input::append_to(std::string& buffer, size_t most) {
  const size_t size = buffer.size();
  buffer.resize(size + most);
  const ssize_t count = TEMP_FAILURE_RETRY(read(descriptor_, buffer.data() + size, most));
  buffer.resize(size + std::max<ssize_t>(count, 0));
  if (count < 0) return cannot_read(name_);
  return count;
}

Result<std::string> read_bytes(const std::string& path, size_t max_bytes) {
  TENET_ASSIGN(Input input, Input::open(path));
  std::string bytes;
  while (bytes.size() <= max_bytes) {
    TENET_ASSIGN(const size_t count, input.append_to(bytes, 64 << 10));
    if (count == 0) return bytes;
  }
  return fail(Code::bad_request, "Cannot read {}: it is longer than the limit of {} bytes",
              input.name(), max_bytes);
}

Result<std::string> read_text(const std::string& path, size_t max_bytes) {
  TENET_ASSIGN(const std::string bytes, read_bytes(path, max_bytes));
  if (bytes.find('\0') != std::string::npos || !is_valid_utf8(bytes)) {
    return fail(Code::bad_request, "Cannot read {}: it is not UTF-8 text", input_name(path));
  }
  return std::string(without_byte_order_mark(bytes));
}

}  // namespace tenet::cli
