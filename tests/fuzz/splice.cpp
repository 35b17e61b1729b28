#include "fuzz/splice.h"

#include <array>
#include <cctype>
#include <random>
#include <vector>

#include "fuzz/parts.h"

namespace tenet::fuzz {
namespace {

using Pieces = std::vector<std::string_view>;

Pieces between(std::string_view text, std::string_view separator) {
  Pieces pieces;
  while (true) {
    const size_t end = text.find(separator);
    pieces.push_back(text.substr(0, end));
    if (end == text.npos) return pieces;
    text.remove_prefix(end + separator.size());
  }
}

Pieces words_of(std::string_view text) {
  Pieces pieces;
  size_t start = 0;
  for (size_t at = 0; at <= text.size(); ++at) {
    if (at < text.size() && std::isalnum(static_cast<unsigned char>(text[at])) != 0) continue;
    if (at > start) pieces.push_back(text.substr(start, at - start));
    start = at + 1;
  }
  return pieces;
}

// What stands between brackets and commas: members, or else items and the values of members.
Pieces bracketed(std::string_view text, bool members) {
  struct Open {
    size_t start;
    size_t value;
  };
  Pieces pieces;
  std::vector<Open> open;
  bool quoted = false;
  for (size_t at = 0; at < text.size(); ++at) {
    const char c = text[at];
    if (c == '"' || c == '\n') quoted = c == '"' && !quoted;
    if (quoted) {
      if (c == '\\') ++at;
    } else if (c == '{' || c == '[') {
      open.push_back({at + 1, at + 1});
    } else if (c == ':' && !open.empty()) {
      open.back().value = at + 1;
    } else if ((c == ',' || c == '}' || c == ']') && !open.empty()) {
      const auto [start, value] = open.back();
      if (!members && at > value) pieces.push_back(text.substr(value, at - value));
      if (members && value > start) pieces.push_back(text.substr(start, at - start));
      open.pop_back();
      if (c == ',') open.push_back({at + 1, at + 1});
    }
  }
  return pieces;
}

struct PieceKind {
  Pieces (*find)(std::string_view text);
  std::string_view separator;
};

constexpr PieceKind by_value = {[](std::string_view text) { return bracketed(text, false); }, ","};
constexpr PieceKind by_member = {[](std::string_view text) { return bracketed(text, true); }, ","};
constexpr PieceKind by_word = {words_of, " "};
constexpr PieceKind by_line = {[](std::string_view text) { return between(text, "\n"); }, "\n"};
constexpr PieceKind by_part = {[](std::string_view text) { return between(text, part_separator); },
                               part_separator};
// Repeats make a kind likelier.
constexpr std::array piece_kinds = {by_value, by_value, by_member, by_member, by_member,
                                    by_word,  by_word,  by_line,   by_line,   by_part};

}  // namespace

std::string splice(std::string_view text, std::string_view donor, unsigned seed) {
  std::minstd_rand random(seed);
  const auto pick = [&](const auto& choices) { return choices[random() % choices.size()]; };
  // It ends, since every text has a line.
  while (true) {
    const PieceKind kind = pick(piece_kinds);
    const Pieces places = kind.find(text);
    const Pieces gifts = kind.find(donor);
    if (places.empty() || gifts.empty()) continue;

    const std::string_view place = pick(places);
    const auto at = static_cast<size_t>(place.data() - text.data());
    std::string result(text);
    const size_t action = random() % 5;
    if (action < 2) return result.replace(at, place.size(), pick(gifts));
    if (action < 4) return result.insert(at, kind.separator).insert(at, pick(gifts));
    const bool has_next = text.substr(at + place.size()).starts_with(kind.separator);
    return result.erase(at, place.size() + (has_next ? kind.separator.size() : 0));
  }
}

}  // namespace tenet::fuzz
