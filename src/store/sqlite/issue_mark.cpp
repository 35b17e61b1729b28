#include "store/sqlite/issue_mark.h"

namespace tenet::store {

Status IssueMark::check(size_t ids_issued) const {
  size_t marked = 0;
  std::ifstream(path_) >> marked;
  if (marked <= ids_issued) return {};
  return fail(Code::store_failed,
              "it knows {} IDs, but {} were issued. It is damaged or an older copy, or its -wal "
              "file is gone. To accept that the rest may be issued again, delete {}",
              ids_issued, marked, path_.string());
}

void IssueMark::set(size_t ids_issued) {
  if (std::exchange(marked_, ids_issued) == ids_issued) return;
  if (!file_.is_open()) file_.open(path_);
  file_.clear();
  file_.seekp(0) << ids_issued << '\n' << std::flush;
}

}  // namespace tenet::store
