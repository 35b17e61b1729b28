#include "cli/confirmation.h"

#include <iostream>

#include <termios.h>
#include <unistd.h>

#include "base/text.h"
#include "cli/output.h"
#include "cli/printable.h"

namespace tenet::cli {
namespace {

std::string answer_to(std::string_view prompt) {
  std::fputs(printable_lines(prompt).c_str(), stderr);
  std::string answer;
  std::getline(std::cin, answer);
  return answer;
}

}  // namespace

Confirmation::Confirmation(Options& options) {
  options.add_switch("yes", is_given_, "Do not ask for confirmation").also("y");
}

Status Confirmation::ask(std::string_view question) const {
  if (is_given_) return {};
  if (isatty(STDIN_FILENO) == 0) {
    return fail(Code::io_failed,
                "{}\nThere is no terminal to confirm this on, so nothing was changed. Pass --yes",
                question);
  }
  const std::string answer = answer_to(fmt::format("{} [y/N] ", question));
  if (equals_ignoring_case(trim(answer), "y") || equals_ignoring_case(trim(answer), "yes"))
    return {};
  return fail(Code::io_failed, "Not confirmed, so nothing was changed");
}

Result<std::string> ask_secret(std::string_view prompt) {
  termios shown{};
  if (tcgetattr(STDIN_FILENO, &shown) != 0) {
    return fail(Code::invalid_setting, "There is no terminal to ask for a password on");
  }
  termios hidden = shown;
  hidden.c_lflag = (hidden.c_lflag & ~static_cast<tcflag_t>(ECHO)) | ECHONL;
  catch_interrupts();  // So that Ctrl-C does not leave the terminal mute.
  tcsetattr(STDIN_FILENO, TCSANOW, &hidden);
  std::string secret = answer_to(prompt);
  tcsetattr(STDIN_FILENO, TCSANOW, &shown);
  if (interrupted()) return fail(Code::io_failed, "Interrupted");
  return secret;
}

}  // namespace tenet::cli
