#include "serde/json/tape.h"

#include <charconv>

namespace tenet::serde::detail {
namespace {

// A double gives back any 15 digits, unless it is tiny. Digits inside strings count too, which
// errs on the safe side.
bool may_round(std::string_view text) {
  size_t run = 0;
  bool negative_exponent = false;
  for (size_t i = 0; i < text.size(); ++i) {
    const char c = text[i];
    if ((c >= '0' && c <= '9') || c == '.') {
      if (++run > (negative_exponent ? 2 : 15)) return true;
    } else {
      run = 0;
      negative_exponent = c == '-' && i > 0 && (text[i - 1] == 'e' || text[i - 1] == 'E');
    }
  }
  return false;
}

// Most objects are small, and most of their names differ in six bits of their hashes.
bool names_differ_plainly(TapeInstance object) {
  uint64_t seen = 0;
  return object.all_members([&](size_t, TapeInstance name, TapeInstance) {
    const uint64_t bit = uint64_t{1} << (quick_hash(name.string()) >> 58U);
    return (std::exchange(seen, seen | bit) & bit) == 0;
  });
}

bool hashes_differ(TapeInstance object, std::vector<uint32_t>& table) {
  constexpr size_t most_probes = 32;
  const unsigned bits = std::bit_width(object.member_count()) + 1;
  table.assign((size_t{1} << bits) + most_probes, 0);
  return object.all_members([&](size_t, TapeInstance name, TapeInstance) {
    const uint64_t hash = quick_hash(name.string());
    const auto tag = static_cast<uint32_t>(hash >> 24U) | 1U;
    uint32_t* slot = &table[hash >> (64 - bits)];
    for (const uint32_t* end = slot + most_probes; slot != end && *slot != tag; ++slot) {
      if (*slot != 0) continue;
      *slot = tag;
      return true;
    }
    return false;
  });
}

}  // namespace

bool Tape::has_plain_containers(std::vector<uint32_t>& scratch) const {
  using Kind = TapeInstance::Kind;
  constexpr size_t few = 10;
  const uint64_t* end = words + static_cast<uint32_t>(words[0]) - 1;
  for (const uint64_t* word = words + 1; word < end; ++word) {
    const TapeInstance value(*this, word);
    if (value.kind() == Kind::number) ++word;
    if (value.kind() < Kind::array) continue;
    const size_t size = value.item_count();
    if (size == TapeInstance::largest_size) return false;
    if (value.kind() == Kind::array || (size <= few && names_differ_plainly(value))) continue;
    if (!hashes_differ(value, scratch)) return false;
  }
  return true;
}

NumberText::NumberText(const Tape& tape, const uint64_t* word) {
  const auto print = [&](auto number) {
    size_ = std::to_chars(digits_.begin(), digits_.end(), number).ptr - digits_.begin();
  };
  const TapeInstance value(tape, word);
  if (value.mark() == 'l') {
    print(static_cast<int64_t>(word[1]));
  } else if (value.mark() == 'u') {
    print(word[1]);
  } else {
    if (!tape.rounded) tape.rounded = may_round(tape.text);
    // In this form the digits are the fewest; a large double in plain form has all of its own.
    size_ = std::to_chars(digits_.begin(), digits_.end(), value.nearest(),
                          std::chars_format::scientific)
                .ptr -
            digits_.begin();
  }
}

}  // namespace tenet::serde::detail
