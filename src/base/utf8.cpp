#include <simdjson.h>

#include "base/quick_hash.h"
#include "base/text.h"

namespace tenet {

bool is_valid_utf8(std::string_view text) {
  // Below this, starting the vector code costs more than it saves.
  constexpr size_t long_text_bytes = 256;
  constexpr uint64_t high_bits = 0x8080808080808080;
  if (text.size() < long_text_bytes) {
    uint64_t seen = last_word(text);
    for (size_t at = 0; at + 8 < text.size(); at += 8) seen |= word_at<uint64_t>(&text[at]);
    if ((seen & high_bits) == 0) return true;
  }
  return simdjson::validate_utf8(text.data(), text.size());
}

}  // namespace tenet
