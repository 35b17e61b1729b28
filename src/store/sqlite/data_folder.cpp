#include "store/sqlite/data_folder.h"

#include <cerrno>

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

namespace tenet::store {
namespace {

namespace fs = std::filesystem;

Failure cannot(std::string_view verb, const fs::path& path) {
  const std::string cause = std::generic_category().message(errno);
  return fail(Code::store_failed, "Cannot {} the data folder {}: {}", verb, path.string(), cause);
}

// A new folder can vanish in a power cut, with every synced file in it, until its parent is synced.
Status create_durably(const fs::path& path) {
  if (access(path.c_str(), F_OK) == 0) return {};
  const fs::path parent = path.has_parent_path() ? path.parent_path() : ".";
  if (parent != path) TENET_TRY(create_durably(parent));
  if (mkdir(path.c_str(), S_IRWXU) != 0 && errno != EEXIST) return cannot("create", path);
  const int folder = open(parent.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC);
  Status status = folder >= 0 && fsync(folder) == 0 ? Status() : cannot("create", path);
  close(folder);
  return status;
}

}  // namespace

// The lock is on the folder itself, so there is no file that someone could delete as stale.
Result<DataFolder> DataFolder::claim(const fs::path& path) {
  TENET_TRY(create_durably(path));
  DataFolder folder(open(path.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC));
  if (folder.lock_ < 0) return cannot("open", path);
  if (flock(folder.lock_, LOCK_EX | LOCK_NB) == 0) return folder;
  if (errno != EWOULDBLOCK) return cannot("lock", path);
  return fail(Code::store_failed, "The data folder {} is in use by another Tenet process",
              path.string());
}

DataFolder::~DataFolder() {
  if (lock_ >= 0) close(lock_);
}

}  // namespace tenet::store
