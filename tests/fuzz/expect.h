// A property that does not hold throws. That fails a test, and makes libFuzzer keep the input.
#pragma once

#include <stdexcept>
#include <string_view>

#include "base/failure.h"

namespace tenet::fuzz {

inline void expect(bool holds, std::string_view property, std::string_view detail = {}) {
  if (!holds) throw std::logic_error(fmt::format("Not true: {}\n{}", property, detail));
}

inline void expect_same(std::string_view a, std::string_view b, std::string_view property) {
  if (a != b) expect(false, property, fmt::format("{}\n  against\n{}", a, b));
}

// The value of a call that must succeed.
template <class T>
T expect_ok(Result<T> result, std::string_view property) {
  if (!result) expect(false, property, result.error().message);
  if constexpr (!std::is_void_v<T>) return std::move(*result);
}

}  // namespace tenet::fuzz
