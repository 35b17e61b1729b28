// The SHA-256 of bytes that are never all in memory.
#pragma once

#include <memory>
#include <string>
#include <string_view>

namespace tenet {

class RunningSha256 {
 public:
  RunningSha256();

  void add(std::string_view bytes);
  // In lower-case hexadecimal. Nothing can be added after it.
  std::string finish();

 private:
  std::unique_ptr<void, void (*)(void*)> context_;
};

}  // namespace tenet
