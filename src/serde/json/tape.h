// A document in simdjson's tape format, as the validator's Instance (see jsonschema/instance.h).
//
// A tape differs from the text in two ways: it keeps names that repeat, and it rounds fractions to
// doubles. Both are noticed here, so that the caller can turn to an exact representation.
#pragma once

#include <array>
#include <bit>
#include <optional>
#include <vector>

#include "base/quick_hash.h"
#include "jsonschema/instance.h"

namespace tenet::serde::detail {

// A word of a tape has a mark in its top byte. For an array or object, its low half is the position
// after the end, and the bits between hold the size. A number's value is in the next word.
struct Tape {
  const uint64_t* words;
  const char* strings;
  std::string_view text;
  // Set once the digits of a fraction are asked for: whether some fraction may have lost any.
  mutable std::optional<bool> rounded;

  // False if a name may repeat in an object, or a size is too large for its bits.
  bool has_plain_containers(std::vector<uint32_t>& scratch) const;
};

class NumberText {
 public:
  NumberText(const Tape& tape, const uint64_t* word);

  [[nodiscard]] size_t size() const { return size_; }
  operator std::string_view() const { return {digits_.data(), size_}; }

 private:
  std::array<char, 32> digits_;
  size_t size_;
};

class TapeInstance {
 public:
  using Kind = jsonschema::JsonKind;
  static constexpr size_t largest_size = 0xFFFFFF;

  TapeInstance(const Tape& tape, const uint64_t* word) : tape_(&tape), word_(word) {}

  [[nodiscard]] char mark() const { return static_cast<char>(*word_ >> 56U); }
  [[nodiscard]] Kind kind() const { return static_cast<Kind>(kinds[*word_ >> 56U]); }
  [[nodiscard]] const void* identity() const { return word_; }

  [[nodiscard]] bool boolean() const { return mark() == 't'; }
  [[nodiscard]] NumberText number() const { return {*tape_, word_}; }
  [[nodiscard]] double nearest() const {
    if (mark() == 'l') return static_cast<double>(static_cast<int64_t>(word_[1]));
    return mark() == 'u' ? static_cast<double>(word_[1]) : std::bit_cast<double>(word_[1]);
  }
  [[nodiscard]] bool is_plain_integer() const { return mark() != 'd'; }
  [[nodiscard]] std::string_view string() const {
    const char* length = tape_->strings + (*word_ << 8U >> 8U);
    return {length + sizeof(uint32_t), word_at<uint32_t>(length)};
  }
  [[nodiscard]] size_t item_count() const { return *word_ >> 32U & largest_size; }
  [[nodiscard]] size_t member_count() const { return item_count(); }

  template <class Visit>
  bool all_items(Visit visit) const {
    TapeInstance item(*tape_, word_ + 1);
    for (size_t index = 0, count = item_count(); index < count; ++index, item = item.next()) {
      if (!visit(index, item)) return false;
    }
    return true;
  }

  template <class Visit>
  bool all_members(Visit visit) const {
    TapeInstance name(*tape_, word_ + 1);
    for (size_t index = 0, count = member_count(); index < count; ++index) {
      const TapeInstance value(*tape_, name.word_ + 1);
      if (!visit(index, name, value)) return false;
      name = value.next();
    }
    return true;
  }

 private:
  static constexpr std::array<uint8_t, 256> kinds = [] {
    std::array<uint8_t, 256> table{};
    table['t'] = table['f'] = static_cast<uint8_t>(Kind::boolean);
    table['l'] = table['u'] = table['d'] = static_cast<uint8_t>(Kind::number);
    table['"'] = static_cast<uint8_t>(Kind::string);
    table['['] = static_cast<uint8_t>(Kind::array);
    table['{'] = static_cast<uint8_t>(Kind::object);
    return table;
  }();

  [[nodiscard]] TapeInstance next() const {
    if (kind() >= Kind::array) return {*tape_, tape_->words + static_cast<uint32_t>(*word_)};
    return {*tape_, word_ + (kind() == Kind::number ? 2 : 1)};
  }

  const Tape* tape_;
  const uint64_t* word_;
};

}  // namespace tenet::serde::detail
