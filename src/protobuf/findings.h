// The check's findings together with the declarations they are about, for explaining them.
#pragma once

#include "format/incompatibility.h"
#include "protobuf/program.h"
#include "protobuf/rules.h"

namespace tenet::protobuf {

struct Finding {
  Incompatibility incompatibility;
  const Rule* rule = nullptr;
  // The messages that were compared. The reader's is null if it lacks the message, and both are if
  // the finding is about the file.
  const Message* reader = nullptr;
  const Message* writer = nullptr;
  std::optional<int32_t> number;  // Of a field.
  const Oneof* oneof = nullptr;   // The one in the path.
};

// What `check` reports, in its order.
Result<std::vector<Finding>> findings_of(const Program& reader, const Program& writer,
                                         const CheckOptions& options, Budget& budget);

}  // namespace tenet::protobuf
