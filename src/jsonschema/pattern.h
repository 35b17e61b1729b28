// ECMA-262 regular expressions, run by PCRE2.
#pragma once

#include <atomic>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/limits.h"

namespace tenet::jsonschema {

// Compiled on first use, since most patterns in a registry are only ever compared as text.
// Safe to use from many threads.
class Pattern {
 public:
  // What compiling a short pattern costs, in a Budget's steps.
  static constexpr size_t compile_steps = 200;

  // The steps that the patterns of one schema have left for compiling. A new schema is refused if
  // they need more, but an imported one is not, and its later patterns then exhaust any budget.
  using Allowance = std::atomic<int64_t>;

  Pattern(std::string_view text, Allowance& allowance) : text_(text), allowance_(allowance) {}

  [[nodiscard]] std::string_view text() const { return text_; }

  // Why this is no regular expression. Features that PCRE2 lacks are not syntax errors.
  // Spends what compiling it for use will cost; the answer means nothing if that is too much.
  [[nodiscard]] std::optional<std::string> syntax_error(Budget& budget) const;

  // Whether the pattern occurs in `subject`. Empty if PCRE2 cannot run it within the budget.
  [[nodiscard]] std::optional<bool> search(std::string_view subject, Budget& budget) const;

  // A varied sample of the printable ASCII strings that match; possibly none. It ends soon after
  // it has `enough`.
  [[nodiscard]] std::vector<std::string> examples(Budget& budget, size_t enough = SIZE_MAX) const;

 private:
  struct Program {
    std::once_flag made;
    std::shared_ptr<void> code;
  };

  // Null if the pattern does not compile.
  [[nodiscard]] const void* code(Budget& budget) const;
  // The same, but it pays for the characters that its repeats pass over.
  [[nodiscard]] const void* metered_code(Budget& budget) const;

  std::string_view text_;
  Allowance& allowance_;
  mutable Program plain_;
  mutable Program metered_;
  mutable bool is_unaffordable_ = false;  // Set with `plain_`.
};

// `pattern` in PCRE2's syntax. Java's names of character classes are understood too.
std::string to_pcre2_syntax(std::string_view pattern);

}  // namespace tenet::jsonschema
