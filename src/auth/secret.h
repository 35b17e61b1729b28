// Random keys, and texts signed with them.
#pragma once

#include <array>
#include <cstdint>
#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>

namespace tenet::auth {

enum class Base64 { standard, url };

// The standard form is written with padding, the other without. Either is read both ways.
std::string to_base64(std::string_view bytes, Base64 form);
std::optional<std::string> from_base64(std::string_view text, Base64 form);

// That many unpredictable bytes, in Base64::url.
std::string random_text(size_t bytes);

// HMAC-SHA-256 in Base64::url. Moving a byte from one part to the next changes it.
std::string signature(std::string_view key, std::initializer_list<std::string_view> parts);

// Takes the same time wherever they differ.
bool equals_in_constant_time(std::string_view a, std::string_view b);

// Stands for a secret in a cache. It is keyed afresh by each process, so nobody can make two
// collide, or learn anything from the time that a look-up takes.
struct Tag {
  std::array<uint64_t, 2> words;

  static Tag of(std::string_view secret);
  bool operator==(const Tag&) const = default;
  struct Hash {
    size_t operator()(const Tag& tag) const noexcept { return tag.words[0]; }
  };
};

// Before any other use of libsodium. Safe on any thread, any number of times.
void start_sodium();

}  // namespace tenet::auth
