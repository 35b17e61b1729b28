#pragma once

#include "protobuf/program.h"

namespace tenet::protobuf {

// The files under google/protobuf/, google/type/ and confluent/ that need no reference.
const Program& built_in_files();

}  // namespace tenet::protobuf
