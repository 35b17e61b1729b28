#pragma once

#include "server/call.h"

namespace tenet::server {

// GET /schemas: every version that passes the request's filters, with its content.
Status list_schemas(Call& call, registry::Transaction& txn);

}  // namespace tenet::server
