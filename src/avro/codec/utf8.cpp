#include "avro/codec/utf8.h"

#include <simdjson.h>
#include <tenet/avro/detail/reader.h>

namespace tenet::avro::detail {

bool is_utf8(std::string_view text) {
  // Below this, starting the vector code costs more than it saves.
  constexpr size_t long_text_bytes = 256;
  if (text.size() < long_text_bytes) {
    uint64_t seen = 0;
    if (text.size() < 8) {
      for (const char byte : text) seen |= static_cast<uint8_t>(byte);
    } else {
      seen = load<uint64_t>(&text[text.size() - 8]);
      for (size_t at = 0; at + 8 < text.size(); at += 8) seen |= load<uint64_t>(&text[at]);
    }
    if ((seen & high_bits) == 0) return true;
  }
  return simdjson::validate_utf8(text.data(), text.size());
}

}  // namespace tenet::avro::detail
