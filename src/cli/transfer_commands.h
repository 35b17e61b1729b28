// The commands that move a whole registry.
#pragma once

#include "cli/command.h"

namespace tenet::cli {

Exit export_registry(Arguments arguments);
Exit import_registry(Arguments arguments);
Exit migrate(Arguments arguments);

}  // namespace tenet::cli
