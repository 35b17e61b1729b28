// Small operations on UTF-8 text.
#pragma once

#include <charconv>
#include <optional>
#include <string_view>
#include <vector>

#include <tenet/strings.h>

namespace tenet {

bool is_valid_utf8(std::string_view text);

// At most `max_bytes` of `text`, never ending inside a character.
std::string_view utf8_prefix(std::string_view text, size_t max_bytes);

// Editors on Windows put a byte order mark in front of UTF-8 files.
std::string_view without_byte_order_mark(std::string_view text);

bool equals_ignoring_case(std::string_view a, std::string_view b);

// Without ASCII white space at either end.
std::string_view trim(std::string_view text);

// Keeps empty parts, so the result is never empty.
std::vector<std::string_view> split(std::string_view text, char separator);

// All of `text` as a decimal number that fits `Integer`.
template <class Integer>
std::optional<Integer> parse_integer(std::string_view text) {
  Integer value{};
  const auto [stop, error] = std::from_chars(text.begin(), text.end(), value);
  if (error != std::errc() || stop != text.end()) return std::nullopt;
  return value;
}

}  // namespace tenet
