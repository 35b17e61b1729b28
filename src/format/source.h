// What every schema format is given to parse.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>

#include <tenet/schema.h>

#include "base/limits.h"

namespace tenet {

// A schema that another refers to, directly or not.
struct Import {
  Reference reference;
  std::string_view text;
};

// Nothing that a parser returns points into this.
struct Source {
  std::string_view text;
  // The whole closure, each name once, dependencies before the schemas that use them.
  std::span<const Import> imports;
};

struct ParseOptions {
  // A new schema (`validateNewSchemas`). Stored and imported ones were accepted by some registry
  // once, so they are read as leniently as their meaning allows.
  bool strict = false;
  // The `validateFields` config.
  bool validate_fields = false;
  Limits limits;
};

}  // namespace tenet
