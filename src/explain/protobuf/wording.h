// Protobuf's types as people say them.
#pragma once

#include "protobuf/program.h"

namespace tenet::protobuf::advice {

// "int32", "repeated Order.Line", "map<string, google.type.Money>": the same however the file
// spells a name or a map. Only imported types have their package.
std::string spelled(const Program& program, const Field& field);
std::string spelled(const Program& program, const TypeName& type);

}  // namespace tenet::protobuf::advice
