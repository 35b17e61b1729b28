#include <cstring>
#include <random>

#include <tenet/guid.h>

#include "base/text.h"

namespace tenet {
namespace {

constexpr size_t dashed_size = 36;

bool follows_dash(size_t byte) { return byte == 4 || byte == 6 || byte == 8 || byte == 10; }

}  // namespace

std::optional<Guid> Guid::parse(std::string_view text) {
  const bool dashed = text.size() == dashed_size;
  if (!dashed && text.size() != 32) return std::nullopt;
  Guid guid;
  const char* next = text.begin();
  for (size_t i = 0; i < guid.bytes.size(); ++i, next += 2) {
    if (dashed && follows_dash(i) && *next++ != '-') return std::nullopt;
    if (std::from_chars(next, next + 2, guid.bytes[i], 16).ptr != next + 2) return std::nullopt;
  }
  return guid;
}

Guid Guid::random() {
  thread_local std::mt19937_64 generator = [] {
    std::random_device source;
    std::seed_seq seed{source(), source(), source(), source(), source(), source()};
    return std::mt19937_64(seed);
  }();
  const std::array<uint64_t, 2> words = {generator(), generator()};
  Guid guid;
  std::memcpy(guid.bytes.data(), words.data(), sizeof(words));
  guid.bytes[6] = (guid.bytes[6] & 0x0F) | 0x40;
  guid.bytes[8] = (guid.bytes[8] & 0x3F) | 0x80;
  return guid;
}

void Guid::append_to(std::string& out) const {
  std::array<char, dashed_size> digits;
  char* next = digits.data();
  for (size_t i = 0; i < bytes.size(); ++i) {
    if (follows_dash(i)) *next++ = '-';
    for (const int half : {bytes[i] >> 4, bytes[i] & 0xF}) *next++ = "0123456789abcdef"[half];
  }
  out.append(digits.data(), digits.size());
}

std::string Guid::text() const {
  std::string out;
  append_to(out);
  return out;
}

}  // namespace tenet
