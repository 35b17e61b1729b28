#pragma once

#include "json/writer.h"

namespace tenet::json {

// A string without its quotes, and any other value as JSON.
inline std::string bare_text(const Value& value) {
  return value.if_string() != nullptr ? *value.if_string() : to_text(value);
}

}  // namespace tenet::json
