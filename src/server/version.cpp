#include "server/version.h"

namespace tenet::server {

std::string_view version() { return TENET_VERSION; }

}  // namespace tenet::server
