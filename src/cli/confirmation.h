// Asking before something that is hard to undo.
#pragma once

#include "cli/options.h"

namespace tenet::cli {

class Confirmation {
 public:
  // Declares `--yes`.
  explicit Confirmation(Options& options);
  Confirmation(const Confirmation&) = delete;
  Confirmation& operator=(const Confirmation&) = delete;

  [[nodiscard]] bool is_given() const { return is_given_; }

  // Succeeds on `--yes`, or if the user answers yes. Fails if there is no terminal to ask on.
  // `question` ends in a question mark, and may have several lines.
  [[nodiscard]] Status ask(std::string_view question) const;

 private:
  bool is_given_ = false;
};

// A line typed at the terminal, which does not show it.
Result<std::string> ask_secret(std::string_view prompt);

}  // namespace tenet::cli
