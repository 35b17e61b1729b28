// Making and passing on errors. Bad input returns an error; a broken invariant aborts.
#pragma once

#include <string>
#include <string_view>
#include <utility>

#include <fmt/core.h>
#include <tenet/result.h>

namespace tenet {

// Converts to any Result.
using Failure = tl::unexpected<Error>;

template <class... Args>
[[nodiscard]] Failure fail(Code code, fmt::format_string<Args...> format, Args&&... args) {
  return Failure(Error{code, fmt::format(format, std::forward<Args>(args)...)});
}

// The start of a user's text, for a message that must stay short whatever was sent.
std::string excerpt(std::string_view text, size_t max_bytes = 120);

[[noreturn]] void abort_on_broken_invariant(const char* condition, const char* file, int line);

}  // namespace tenet

// Returns the error of a failed Result from the enclosing function.
#define TENET_TRY(expression)                                  \
  do {                                                         \
    if (auto&& tenet_tried = (expression); !tenet_tried)       \
      return ::tenet::Failure(std::move(tenet_tried.error())); \
  } while (false)

// As TENET_TRY, and otherwise moves the value into `target`: TENET_ASSIGN(auto x, parse(text));
#define TENET_ASSIGN(target, expression) \
  TENET_ASSIGN_VIA(TENET_JOIN(tenet_result_, __LINE__), target, expression)
#define TENET_ASSIGN_VIA(result, target, expression)               \
  auto result = (expression);                                      \
  if (!result) return ::tenet::Failure(std::move(result.error())); \
  target = std::move(*result)
#define TENET_JOIN(a, b) TENET_JOIN_TOKENS(a, b)
#define TENET_JOIN_TOKENS(a, b) a##b

// Checked in every build.
#define TENET_ASSERT(condition) \
  ((condition) ? void(0) : ::tenet::abort_on_broken_invariant(#condition, __FILE__, __LINE__))
