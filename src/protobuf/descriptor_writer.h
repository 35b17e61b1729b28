// To a FileDescriptorProto.
#pragma once

#include "protobuf/program.h"

namespace tenet::protobuf {

// The schema's own file in base64, under the name "default".
std::string serialized(const Program& program);

// Has libprotobuf build descriptors for the schema and all that it imports.
Status check_descriptors(const Program& program);

}  // namespace tenet::protobuf
