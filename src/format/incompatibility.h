// What every schema format answers to: can `reader` read data written with `writer`?
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include <tenet/config.h>

#include "base/limits.h"

namespace tenet {

struct Incompatibility {
  std::string kind;     // Confluent's `errorType`, or ours for a stricter verdict.
  std::string path;     // In the format's own notation.
  std::string message;  // One sentence that quotes the path and calls the sides "new" and "old".
  std::string detail;   // Avro's `additionalInfo`.

  bool operator==(const Incompatibility&) const = default;
};

using Incompatibilities = std::vector<Incompatibility>;

// A check stops collecting here, so that a refusal stays readable and small.
constexpr size_t max_incompatibilities = 100;

// Backward: the reader is the new schema. Forward: the reader is the old one.
enum class Direction { backward, forward };

struct CheckOptions {
  Direction direction = Direction::backward;
  Policy policy = Policy::strict;

  // "new" or "old", for messages.
  [[nodiscard]] std::string_view reader_side() const;
  [[nodiscard]] std::string_view writer_side() const;
};

}  // namespace tenet
