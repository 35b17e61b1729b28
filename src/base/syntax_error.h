// Where a syntax error is, as an editor shows it, and which common slip caused it.
#pragma once

#include <string>
#include <string_view>

namespace tenet {

struct SyntaxError {
  size_t line = 1;
  size_t column = 1;  // In characters, not bytes.
  // Empty, or a remark to append to the cause. It starts with a space.
  std::string remark;

  static SyntaxError at(std::string_view text, size_t offset);
};

}  // namespace tenet
