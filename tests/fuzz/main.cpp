// libFuzzer's entry points, for the target that TENET_FUZZ_TARGET names.
#include <cstdint>
#include <string>

#include "fuzz/splice.h"
#include "fuzz/targets.h"

namespace {

std::string_view as_text(const uint8_t* data, size_t size) {
  return {reinterpret_cast<const char*>(data), size};
}

}  // namespace

extern "C" size_t LLVMFuzzerMutate(uint8_t* data, size_t size, size_t max_size);

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  tenet::fuzz::TENET_FUZZ_TARGET(as_text(data, size));
  return 0;
}

extern "C" size_t LLVMFuzzerCustomMutator(uint8_t* data, size_t size, size_t max_size,
                                          unsigned seed) {
  if (seed % 3 != 0) return LLVMFuzzerMutate(data, size, max_size);
  const std::string_view text = as_text(data, size);
  return tenet::fuzz::splice(text, text, seed).copy(reinterpret_cast<char*>(data), max_size);
}

extern "C" size_t LLVMFuzzerCustomCrossOver(const uint8_t* data, size_t size, const uint8_t* donor,
                                            size_t donor_size, uint8_t* out, size_t max_size,
                                            unsigned seed) {
  return tenet::fuzz::splice(as_text(data, size), as_text(donor, donor_size), seed)
      .copy(reinterpret_cast<char*>(out), max_size);
}
