// What Reader and Writer do out of line.
#include <tenet/avro/detail/struct_read.h>
#include <tenet/avro/detail/writer.h>

#include "base/text.h"

namespace tenet::avro::detail {
namespace {

// Stays negative however many levels are left afterwards.
constexpr int no_depth = -2 * max_value_depth;

}  // namespace

Input::Varint Input::any_varint(const char* at) {
  uint64_t bits = 0;
  const char* next = at;
  for (int shift = 0; next != end; shift += 7) {
    const auto byte = static_cast<uint8_t>(*next++);
    if (shift == 63 && byte > 1) return {0, fail(Flaw::long_varint, at)};
    bits |= uint64_t{byte & 0x7FU} << shift;
    if (byte < 0x80) return {bits, next};
  }
  return {0, fail(Flaw::truncated, at)};
}

const char* Input::fail(Flaw why, const char* at, int64_t number) {
  if (flaw == Flaw::none) {
    flaw = why;
    // `at` may be in a default's bytes.
    flaw_offset = reinterpret_cast<intptr_t>(at) - reinterpret_cast<intptr_t>(begin);
    flaw_number = number;
  }
  depth_left = no_depth;
  values_left = -1;
  return end;
}

// Copying a constant number of bytes and then cutting them saves the branches on the length, which
// are mispredicted. The numbers are the first two capacities of libstdc++'s strings.
[[gnu::flatten]] Reader read_string(Reader in, std::string& text) {
  constexpr size_t narrow = 15;
  constexpr size_t wide = 30;
  const std::string_view bytes = in.read_sized();
  const size_t readable = bytes.size() + in.left();
  text.clear();
  if (text.capacity() >= wide && bytes.size() <= wide && readable >= wide) {
    // NOLINTNEXTLINE(bugprone-suspicious-stringview-data-usage)
    text.append(bytes.data(), wide).erase(bytes.size());
  } else if (bytes.size() <= narrow && readable >= narrow) {
    // NOLINTNEXTLINE(bugprone-suspicious-stringview-data-usage)
    text.append(bytes.data(), narrow).erase(bytes.size());
  } else {
    text.append(bytes);
  }
  return in;
}

char* Output::flush(const char* at) {
  if (size(at) > max_bytes) fail(Flaw::too_large, at);
  if (flaw != Flaw::too_large) out.append(buffer.data(), static_cast<size_t>(at - buffer.data()));
  return buffer.data();
}

char* Output::append(char* at, std::string_view bytes) {
  if (bytes.size() <= static_cast<size_t>(buffer.data() + buffer.size() - at)) {
    std::memcpy(at, bytes.data(), bytes.size());
    return at + bytes.size();
  }
  at = flush(at);
  if (flaw != Flaw::too_large) out.append(bytes);
  return at;
}

char* Output::append_text(char* at, std::string_view text) {
  if (!is_valid_utf8(text)) fail(Flaw::bad_utf8, at);
  Writer writer{at, this};
  writer.write_count(text.size());
  return append(writer.at, text);
}

void Output::check_text(const char* at, std::string_view text) {
  if (!is_valid_utf8(text)) fail(Flaw::bad_utf8, at);
}

void Output::fail(Flaw why, const char* at, int64_t number) {
  if (flaw == Flaw::none) {
    flaw = why;
    flaw_offset = size(at);
    flaw_number = number;
  }
  depth_left = no_depth;
}

}  // namespace tenet::avro::detail
