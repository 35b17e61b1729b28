// Typed settings from a map of text. A bad value gives the fallback, and `status` reports the
// first.
#pragma once

#include <initializer_list>
#include <optional>
#include <span>

#include <tenet/properties.h>

#include "base/failure.h"

namespace tenet::client {

class PropertyReader {
 public:
  // A name with `prefix` in front beats the same name without it.
  PropertyReader(const Properties& properties, std::string prefix)
      : properties_(properties), prefix_(std::move(prefix)) {}

  [[nodiscard]] std::optional<std::string_view> find(std::string_view name) const;
  [[nodiscard]] std::string text(std::string_view name) const {
    return std::string(find(name).value_or(""));
  }
  bool flag(std::string_view name, bool fallback);
  int32_t integer(std::string_view name, int32_t fallback, int32_t least = 0);

  // The position of the value among `choices`, which are in the order of `Enum`. A Java class name
  // counts without its package and without `suffix`.
  template <class Enum>
  Enum choice(std::string_view name, Enum fallback, std::initializer_list<std::string_view> choices,
              std::string_view suffix = {}) {
    const std::optional<size_t> position = position_among(name, choices, suffix);
    return position ? static_cast<Enum>(*position) : fallback;
  }

  // `fault` completes a sentence about the setting. It must not quote a secret.
  void refuse(std::string_view name, std::string_view fault);
  [[nodiscard]] Status status() const { return status_; }

 private:
  std::optional<size_t> position_among(std::string_view name,
                                       std::span<const std::string_view> choices,
                                       std::string_view suffix);

  const Properties& properties_;
  std::string prefix_;
  Status status_;
};

}  // namespace tenet::client
