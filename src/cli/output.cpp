#include "cli/output.h"

#include <atomic>
#include <csignal>
#include <system_error>

#include <poll.h>
#include <unistd.h>

#include "cli/printable.h"

namespace tenet::cli {
namespace {

std::atomic<bool> was_interrupted = false;

}  // namespace

void catch_interrupts() {
  struct sigaction action{};
  action.sa_handler = [](int) { was_interrupted = true; };
  // With no SA_RESTART, so that a blocked write returns.
  action.sa_flags = SA_RESETHAND;
  sigaction(SIGINT, &action, nullptr);
  sigaction(SIGTERM, &action, nullptr);
  std::signal(SIGPIPE, SIG_IGN);
}

bool interrupted() { return was_interrupted; }

Result<size_t> write_output(std::string_view bytes) {
  size_t written = 0;
  while (written < bytes.size() && !interrupted()) {
    const ssize_t count = write(STDOUT_FILENO, bytes.data() + written, bytes.size() - written);
    if (count >= 0) {
      written += count;
    } else if (errno == EPIPE) {
      break;
    } else if (errno == EAGAIN) {
      pollfd output{STDOUT_FILENO, POLLOUT, 0};
      poll(&output, 1, -1);
    } else if (errno != EINTR) {
      return fail(Code::io_failed, "Cannot write to standard output: {}",
                  std::generic_category().message(errno));
    }
  }
  return written;
}

bool output_is_closed() {
  pollfd output{STDOUT_FILENO, 0, 0};
  return poll(&output, 1, 0) > 0;
}

// A message may quote a record, whose control codes must not steer the terminal.
void print_error(std::string_view message) {
  std::fputs(("tenet: " + printable_lines(message) + '\n').c_str(), stderr);
}

void warn(std::string_view message) { print_error(fmt::format("warning: {}", message)); }

}  // namespace tenet::cli
