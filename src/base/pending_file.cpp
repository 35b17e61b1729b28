#include "base/pending_file.h"

#include <fcntl.h>
#include <unistd.h>

namespace tenet {

PendingFile::PendingFile(std::filesystem::path path)
    : path_(std::move(path)), temporary_path_(path_.parent_path() / ".tenet-partial-XXXXXX") {}

Result<PendingFile> PendingFile::create(std::filesystem::path path) {
  PendingFile file(std::move(path));
  file.descriptor_ = mkostemp(file.temporary_path_.data(), O_CLOEXEC);
  if (file.descriptor_ < 0) return file.cannot_write();
  return file;
}

PendingFile::PendingFile(PendingFile&& other) noexcept
    : path_(std::move(other.path_)),
      temporary_path_(std::move(other.temporary_path_)),
      descriptor_(std::exchange(other.descriptor_, -1)) {}

PendingFile::~PendingFile() {
  if (descriptor_ < 0) return;
  close(descriptor_);
  unlink(temporary_path_.c_str());
}

Status PendingFile::append(std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t count = TEMP_FAILURE_RETRY(write(descriptor_, bytes.data(), bytes.size()));
    if (count < 0) return cannot_write();
    bytes.remove_prefix(count);
  }
  return {};
}

Status PendingFile::commit() {
  if (fsync(descriptor_) != 0 || rename(temporary_path_.c_str(), path_.c_str()) != 0) {
    return cannot_write();
  }
  close(std::exchange(descriptor_, -1));
  const int folder = open((path_.parent_path() / ".").c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC);
  // A folder that takes files need not be readable, and then cannot be synced.
  if (folder < 0) return {};
  Status synced = fsync(folder) == 0 || errno == EINVAL ? Status() : cannot_write();
  close(folder);
  return synced;
}

Failure PendingFile::cannot_write() const {
  return fail(Code::io_failed, "Cannot write {}: {}", path_.string(),
              std::generic_category().message(errno));
}

}  // namespace tenet
