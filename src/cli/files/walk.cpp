#include "cli/files/walk.h"

#include <algorithm>
#include <set>

#include "cli/files/schema_file.h"

namespace tenet::cli {

namespace fs = std::filesystem;

Result<std::vector<fs::path>> find_schema_files(const fs::path& folder, const Manifest& manifest,
                                                Depth depth) {
  std::vector<fs::path> found;
  std::set<fs::path> entered;
  // Links wait for the real folders, so that a file is known by its real path if it has one here.
  std::set<std::pair<bool, fs::path>> waiting{{false, fs::path()}};
  while (!waiting.empty()) {
    const auto [is_linked, inner] = waiting.extract(waiting.begin()).value();
    const fs::path here = inner.empty() ? folder : folder / inner;
    std::error_code error;
    const fs::path real = fs::canonical(here, error);
    if (!error && !entered.insert(real).second) continue;
    for (fs::directory_iterator entry(here, error); !error && entry != fs::directory_iterator();
         entry.increment(error)) {
      const std::string name = entry->path().filename();
      fs::path path = inner / name;
      if (name.starts_with('.') || path == Manifest::file_name || manifest.excludes(path)) continue;
      std::error_code unread;  // A broken link is kept, so that reading it reports the cause.
      if (entry->is_directory(unread)) {
        if (depth == Depth::one_folder) continue;
        waiting.emplace(is_linked || entry->is_symlink(unread), std::move(path));
      } else if (has_schema_extension(name) && !entry->is_other(unread)) {
        found.push_back(std::move(path));
      }
    }
    if (error) {
      return fail(Code::io_failed, "Cannot read the folder {}: {}", here.string(), error.message());
    }
  }
  std::ranges::sort(found);
  return found;
}

}  // namespace tenet::cli
