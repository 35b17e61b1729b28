// Small values of a schema's types, as JSON.
#pragma once

#include "avro/schema.h"
#include "base/limits.h"

namespace tenet::avro::advice {

class Samples {
 public:
  // A larger value is no help to a person, and its reply could be huge.
  static constexpr size_t max_size = 20'000;
  // Levels of JSON. With the reply around it, an example must stay within what clients parse.
  static constexpr size_t max_depth = 480;

  Samples(const Schema& schema, Budget& budget);

  // False for a record that always holds itself, an empty enum, and the like.
  [[nodiscard]] bool has_value(NodeId type) const { return sizes_[type] != no_value; }
  // The count of values and fixed bytes in the smallest value; anything past `max_size` is equal.
  [[nodiscard]] size_t size(NodeId type) const { return sizes_[type]; }
  [[nodiscard]] uint32_t smallest_branch(const Node& union_type) const;

  // The smallest value in Avro's JSON encoding, to stand at `depth`. Nothing if past the limits.
  std::optional<json::Value> example(NodeId type, size_t depth);
  // Zeros and empty values, as a field's default is written. Nothing if past the limits.
  std::optional<json::Value> zero(NodeId type);

 private:
  static constexpr size_t no_value = SIZE_MAX;
  enum class Style { example, zero };

  void measure();
  std::optional<json::Value> make(NodeId type, Style style, size_t depth);

  const Schema& schema_;
  Budget& budget_;
  std::vector<size_t> sizes_;
};

json::Value integer(int64_t number);
json::Value object_of(std::string_view key, json::Value value);

// `value` as that branch of a union.
json::Value in_branch(const Node& branch, json::Value value);

// A decimal whose digits count up (1234), with the point where the node's scale puts it.
std::optional<json::Value> decimal_of_digits(const Node& decimal, int32_t count);

}  // namespace tenet::avro::advice
