#include "base/private_file.h"

#include <cstdio>
#include <cstdlib>
#include <system_error>

#include <unistd.h>

namespace tenet {

Status write_private_file(const std::string& path, std::string_view text) {
  const auto cannot_write = [&](int error) {
    return fail(Code::io_failed, "Cannot write {}: {}", path,
                std::generic_category().message(error));
  };
  std::string draft = path + ".XXXXXX";
  const int file = mkstemp(draft.data());  // Private from its first moment.
  if (file < 0) return cannot_write(errno);
  errno = ENOSPC;  // What a short write means.
  const bool is_saved = write(file, text.data(), text.size()) == std::ssize(text) &&
                        fsync(file) == 0 && rename(draft.c_str(), path.c_str()) == 0;
  const int cause = errno;
  close(file);
  if (is_saved) return {};
  unlink(draft.c_str());
  return cannot_write(cause);
}

}  // namespace tenet
