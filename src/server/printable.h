#pragma once

#include <algorithm>
#include <string>

#include "base/text.h"

namespace tenet::server {

// For JSON, of text that need not be UTF-8: a header, or a message that quotes one.
inline std::string printable(std::string text) {
  if (!is_valid_utf8(text))
    std::ranges::replace_if(text, [](char c) { return (c & 0x80) != 0; }, '?');
  return text;
}

}  // namespace tenet::server
