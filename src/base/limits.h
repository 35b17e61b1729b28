// How much input Tenet accepts. Each member is a setting of `tenet serve`, named like the member
// (`schema_bytes` is `--max-schema-bytes`).
#pragma once

#include <cstddef>
#include <string_view>

#include "base/failure.h"

namespace tenet {

struct Limits {
  size_t schema_bytes = 8 << 20;
  size_t request_bytes = 16 << 20;
  size_t header_bytes = 64 << 10;
  size_t json_depth = 500;
  size_t message_depth = 100;
  size_t named_types = 50'000;
  size_t fields = 20'000;
  size_t union_branches = 10'000;
  size_t enum_symbols = 100'000;
  size_t references = 1'000;
  size_t reference_closure = 10'000;
  size_t reference_depth = 100;
  size_t check_steps = 100'000'000;
};

// over_limit("fields in record 'User'", limits.fields, "max-fields")
[[nodiscard]] inline Failure over_limit(std::string_view what, size_t limit,
                                        std::string_view setting,
                                        Code code = Code::invalid_schema) {
  return fail(code, "Too many {}: the limit is {} (setting {})", what, limit, setting);
}

// Whether it came from `over_limit`, and so says nothing of the input's validity. Its code is that
// of other bad input, and only its words survive the layers that say where it happened.
inline bool is_over_limit(const Error& error) {
  return error.message.find("(setting max-") != std::string::npos;
}

// Bounds one piece of work whose cost the input decides. Counting steps, not time, gives the same
// outcome on every machine. A step is about 30 ns of work: one pair of nodes visited, say.
class Budget {
 public:
  explicit Budget(size_t steps) : limit_(steps) {}

  // False once the budget is used up; the work must then stop and return `exceeded()`.
  [[nodiscard]] bool spend(size_t steps = 1) {
    spent_ += steps;
    return !used_up();
  }
  [[nodiscard]] bool used_up() const { return spent_ > limit_; }
  [[nodiscard]] Failure exceeded() const {
    return over_limit("steps to check this schema", limit_, "max-check-steps");
  }

 private:
  size_t limit_;
  size_t spent_ = 0;
};

}  // namespace tenet
