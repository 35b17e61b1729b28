#pragma once

#include <sstream>
#include <string>

namespace tenet::test {

// from_hex("04 68 69")
inline std::string from_hex(const std::string& text) {
  std::istringstream words(text);
  std::string bytes;
  for (int byte = 0; words >> std::hex >> byte;) bytes += static_cast<char>(byte);
  return bytes;
}

}  // namespace tenet::test
