#include "base/failure.h"

#include <cstdio>
#include <cstdlib>

#include "base/text.h"

namespace tenet {

std::string excerpt(std::string_view text, size_t max_bytes) {
  if (text.size() <= max_bytes) return std::string(text);
  return std::string(utf8_prefix(text, max_bytes)) + "...";
}

void abort_on_broken_invariant(const char* condition, const char* file, int line) {
  fmt::print(stderr, "tenet: broken invariant `{}` at {}:{}\n", condition, file, line);
  std::abort();
}

}  // namespace tenet
