// Outside test data, for conformance tests only. `make conformance` sets TENET_CASES.
#pragma once

#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <sstream>
#include <stdexcept>
#include <string>

namespace tenet::test {

inline std::filesystem::path cases_folder() {
  const char* folder = std::getenv("TENET_CASES");
  if (folder == nullptr) throw std::runtime_error("TENET_CASES is not set");
  return folder;
}

inline std::string read_file(const std::filesystem::path& path) {
  const std::ifstream file(path, std::ios::binary);
  if (!file) throw std::runtime_error("cannot read " + path.string());
  std::ostringstream content;
  content << file.rdbuf();
  return content.str();
}

}  // namespace tenet::test
