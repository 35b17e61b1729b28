#include "base/private_file.h"

#include "base/pending_file.h"

namespace tenet {

Status write_private_file(const std::string& path, std::string_view text) {
  TENET_ASSIGN(PendingFile file, PendingFile::create(path));
  TENET_TRY(file.append(text));
  return file.commit();
}

}  // namespace tenet
