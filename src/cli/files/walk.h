// Finding the schema files of a folder.
#pragma once

#include <filesystem>
#include <vector>

#include "cli/files/manifest.h"

namespace tenet::cli {

enum class Depth { one_folder, whole_tree };

// Paths from `folder`, sorted. Hidden names, the folder's manifest and what it excludes are left
// out. Links are followed, but no folder is entered twice.
Result<std::vector<std::filesystem::path>> find_schema_files(const std::filesystem::path& folder,
                                                             const Manifest& manifest, Depth depth);

}  // namespace tenet::cli
