#pragma once

#include "explain/structure.h"
#include "protobuf/program.h"

namespace tenet::protobuf::advice {

Result<explain::Structure> structure_of(const Program& program, Budget& budget);

}  // namespace tenet::protobuf::advice
