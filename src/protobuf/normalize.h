// Rewritten copies of a schema's file, for printing only: they are not linked again.
#pragma once

#include "protobuf/program.h"

namespace tenet::protobuf {

// Sorted, with full names, maps folded and options merged. Messages keep their order, because
// records name their message by index.
Result<File> normalized(const Program& program);

// Without `extend`, `extensions` and custom options other than Confluent's.
File without_extensions(File file);

}  // namespace tenet::protobuf
