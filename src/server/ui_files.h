// The files of the web UI. The build generates their definition from ui/.
#pragma once

#include <span>
#include <string_view>

namespace tenet::server {

struct UiFile {
  std::string_view name;
  std::string_view media_type;
  std::string_view content;
};

std::span<const UiFile> ui_files();

}  // namespace tenet::server
