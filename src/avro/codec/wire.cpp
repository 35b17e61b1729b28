// What Reader and Writer do out of line.
#include <tenet/avro/detail/struct_read.h>
#include <tenet/avro/detail/writer.h>

#include "base/text.h"

namespace tenet::avro::detail {
namespace {

// Stays negative however many levels are left afterwards.
constexpr int no_depth = -2 * max_value_depth;

// `readable` counts from the start of `bytes`. With the room known, nothing here is a call.
template <size_t padded>
bool assign_padded(std::string_view bytes, size_t readable, std::string& text) {
  if (text.capacity() < padded || bytes.size() > padded || readable < padded) return false;
  text.clear();
  if (!text.empty() || text.capacity() < padded) __builtin_unreachable();
  // NOLINTNEXTLINE(bugprone-suspicious-stringview-data-usage)
  text.append(bytes.data(), padded).erase(bytes.size());
  return true;
}

[[gnu::noinline, gnu::flatten]] void assign_exactly(std::string_view bytes, std::string& text) {
  text.clear();
  text.append(bytes);
}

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
[[gnu::flatten]] const char* read_string(const char* at, Input* input, std::string& text) {
  Reader in{at, input};
  const std::string_view bytes = in.read_sized();
  const size_t readable = bytes.size() + in.left();
  if (!assign_padded<30>(bytes, readable, text) && !assign_padded<15>(bytes, readable, text)) {
    assign_exactly(bytes, text);
  }
  return in.at;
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
