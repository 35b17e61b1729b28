// Tells the application, once for each schema, that the registry has marked it as deprecated.
#pragma once

#include <tenet/schema.h>

namespace tenet::client {

// `advice` is the operator's message, and may be empty.
void warn_of_deprecation(const RegisteredSchema& schema, std::string_view advice);

}  // namespace tenet::client
