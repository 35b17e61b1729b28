#pragma once

#include <string_view>

#include <google/protobuf/descriptor.h>

#include "base/failure.h"

namespace tenet::serde::detail {

// Two bytes make an empty message, which takes memory for every field of its type, and whose JSON
// names them all. So a small record can stand for gigabytes.
class JsonAllowance {
 public:
  // Past what libprotobuf parses at once, but an Any starts its count again.
  static constexpr int deepest = 200;

  explicit JsonAllowance(size_t record_bytes);

  // Counts the memory that parsing would take. Damage is left to the parser.
  Status admit(const google::protobuf::Descriptor& type, std::string_view bytes);
  [[nodiscard]] bool allows_text(size_t bytes) const { return bytes <= limit_; }
  [[nodiscard]] Failure exceeded() const;

 private:
  size_t limit_;
  size_t admitted_ = 0;
};

}  // namespace tenet::serde::detail
