// The commands that manage schemas.
#pragma once

#include "cli/command.h"

namespace tenet::cli {

Exit schema(Arguments arguments);
Exit schema_add(Arguments arguments);
Exit schema_list(Arguments arguments);
Exit search(Arguments arguments);
Exit diff(Arguments arguments);
Exit check(Arguments arguments);
Exit plan(Arguments arguments);
Exit apply(Arguments arguments);
Exit config(Arguments arguments);
Exit mode(Arguments arguments);
Exit audit(Arguments arguments);
Exit login(Arguments arguments);
Exit logout(Arguments arguments);

}  // namespace tenet::cli
