// Short ways to make the schemas that tests need.
#pragma once

#include <string>
#include <vector>

#include "protobuf/protobuf.h"
#include "support/results.h"

namespace tenet::protobuf {

using test::fails_with;
using test::must;

inline const std::string proto2 = "syntax = \"proto2\";\n";
inline const std::string proto3 = "syntax = \"proto3\";\n";

inline Result<Schema> lenient(std::string_view text, const std::vector<Import>& imports = {}) {
  return parse({text, imports}, {});
}

inline Result<Schema> strict(std::string_view text, const std::vector<Import>& imports = {}) {
  return parse({text, imports}, {.strict = true});
}

inline Result<Schema> validated(std::string_view text, const std::vector<Import>& imports = {}) {
  return parse({text, imports}, {.strict = true, .validate_fields = true});
}

// Also checks that the result is its own canonical text.
inline std::string canonical(std::string_view text) {
  std::string printed = canonical_text(must(lenient(text)));
  EXPECT_EQ(canonical_text(must(lenient(printed))), printed);
  return printed;
}

inline std::string normal(std::string_view text) {
  return must(normalized_text(must(lenient(text))));
}

inline std::string repeat(std::string_view text, size_t times) {
  std::string all;
  for (size_t i = 0; i < times; ++i) all += text;
  return all;
}

inline testing::AssertionResult has(const std::string& text, std::string_view part) {
  if (text.find(part) != std::string::npos) return testing::AssertionSuccess();
  return testing::AssertionFailure() << text << "\nlacks: " << part;
}

template <class T>
testing::AssertionResult refused(const Result<T>& result, std::string_view words) {
  return fails_with(result, Code::invalid_schema, words);
}

}  // namespace tenet::protobuf
