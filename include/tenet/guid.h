#pragma once

#include <array>
#include <compare>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace tenet {

// Sixteen bytes, written as 8-4-4-4-12 hexadecimal digits.
struct Guid {
  std::array<uint8_t, 16> bytes{};

  // With the dashes, or as 32 digits.
  static std::optional<Guid> parse(std::string_view text);
  // A version 4 UUID. Unique, but predictable: never a secret.
  static Guid random();

  void append_to(std::string& out) const;
  [[nodiscard]] std::string text() const;

  auto operator<=>(const Guid&) const = default;
};

}  // namespace tenet
