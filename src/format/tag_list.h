#pragma once

#include <string>
#include <unordered_set>
#include <vector>

namespace tenet {

// Keeps the first of each tag that is not excluded.
inline void keep_distinct(std::vector<std::string>& tags,
                          const std::vector<std::string>& excluded = {}) {
  std::unordered_set<std::string> seen(excluded.begin(), excluded.end());
  std::erase_if(tags, [&](const std::string& tag) { return !seen.insert(tag).second; });
}

}  // namespace tenet
