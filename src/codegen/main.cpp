// What the CMake function runs, so that generating types does not need the registry to be built.
#include <cstdio>

#include "codegen/codegen.h"

int main(int argc, char** argv) {
  const std::vector<std::string> arguments(argv + 1, argv + argc);
  if (arguments.size() < 3) {
    std::fputs("Usage: tenet-codegen FOLDER ::[NAMESPACE] FILE.avsc...\n", stderr);
    return 2;
  }
  std::string_view space = arguments[1];
  if (space.starts_with("::")) space.remove_prefix(2);
  const tenet::Status done =
      tenet::codegen::generate_files(std::span(arguments).subspan(2), arguments[0], space);
  if (!done) std::fprintf(stderr, "tenet-codegen: %s\n", done.error().message.c_str());
  return done ? 0 : 1;
}
