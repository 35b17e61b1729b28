// tenet.json, which says what the names of a folder's files do not.
#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include <tenet/config.h>

#include "base/failure.h"

namespace tenet::cli {

struct Manifest {
  static constexpr const char* file_name = "tenet.json";

  struct File {
    std::vector<std::string> subjects;
    std::optional<api::Level> level;
    std::optional<Format> format;
  };
  struct Target {
    std::string subject;
    int32_t version = 0;  // 0 for the folder's file of that subject, or else the latest.
  };

  std::string context;
  std::optional<api::Level> level;
  std::vector<std::string> exclude;       // Shell patterns.
  std::vector<std::string> import_roots;  // Folders that Protobuf's import paths start from.
  std::map<std::string, File> files;      // By path from the folder.
  std::map<std::string, Target> references;

  // An unknown key is an error, since it is usually a misspelling.
  static Result<Manifest> parse(std::string_view text);
  // Empty if the folder has none.
  static Result<Manifest> of(const std::filesystem::path& folder);

  // `path` is from the folder. A pattern with no slash applies to a name at any depth.
  [[nodiscard]] bool excludes(const std::filesystem::path& path) const;
  // In the manifest's context, unless it names its own.
  [[nodiscard]] std::string qualified(std::string_view subject) const;
};

}  // namespace tenet::cli
