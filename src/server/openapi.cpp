#include "server/openapi.h"

#include <utility>

namespace tenet::server {

std::string_view openapi_document() {
  static constexpr std::pair<std::string_view, std::string_view> files[] = {
#include "openapi.inc"
  };
  return files[0].second;
}

}  // namespace tenet::server
