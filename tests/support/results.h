// Assertions on Result.
#pragma once

#include <stdexcept>
#include <string_view>
#include <utility>

#include <gtest/gtest.h>
#include <tenet/result.h>

namespace tenet::test {

// The value of a result that must have succeeded; otherwise the test fails with its message.
template <class T>
T must(Result<T> result) {
  if (!result) throw std::runtime_error(result.error().message);
  if constexpr (!std::is_void_v<T>) return std::move(*result);
}

// EXPECT_TRUE(fails_with(parse("{"), Code::bad_request, "line 1"));
template <class T>
testing::AssertionResult fails_with(const Result<T>& result, Code code,
                                    std::string_view words = {}) {
  if (result) return testing::AssertionFailure() << "it succeeded";
  const Error& error = result.error();
  if (error.code == code && error.message.find(words) != std::string::npos) {
    return testing::AssertionSuccess();
  }
  return testing::AssertionFailure() << static_cast<int>(error.code) << ": " << error.message;
}

}  // namespace tenet::test
