// From a FileDescriptorProto, which is how the Python and .NET clients send a schema.
#pragma once

#include "base/limits.h"
#include "protobuf/syntax.h"

namespace tenet::protobuf {

// The file as Confluent converts it: full type names, and maps as entry messages. Its names are
// single words but not otherwise checked, so print the result and parse that.
Result<File> read_descriptor(std::string_view bytes, const Limits& limits);

}  // namespace tenet::protobuf
