// Avro's JSON encoding. Text is converted straight to and from binary, with no Value between.
// Output is appended, and left as it was on failure. Errors are as in binary.h.
#pragma once

#include <string>
#include <string_view>

#include <tenet/avro/binary.h>

namespace tenet::avro {

// Members may come in any order, and under an alias. An absent field takes its default; an unknown
// or repeated field is an error, and so is a map's key that repeats.
[[nodiscard]] Status json_to_binary(const Schema& schema, std::string_view json, std::string& out,
                                    const JsonOptions& options = {});

// Takes all of `bytes`. Decoder::to_json does the same with a reader's schema.
[[nodiscard]] Status binary_to_json(const Schema& schema, std::string_view bytes, std::string& out,
                                    const JsonOptions& options = {});

template <Record T>
[[nodiscard]] Result<std::string> to_json(const T& record, const JsonOptions& options = {}) {
  std::string json;
  return encode(record)
      .and_then([&](const std::string& bytes) {
        return binary_to_json(schema_for(record), bytes, json, options);
      })
      .map([&] { return std::move(json); });
}

// A Value must have its schema already.
template <Record T>
[[nodiscard]] Status from_json(std::string_view json, T& record, const JsonOptions& options = {}) {
  std::string bytes;
  return json_to_binary(schema_for(record), json, bytes, options).and_then([&] {
    return decode(bytes, record);
  });
}

}  // namespace tenet::avro
