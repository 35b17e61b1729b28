#include "client/deprecation.h"

#include <cstdio>
#include <mutex>
#include <set>

#include <tenet/warnings.h>

#include "base/failure.h"
#include "base/text.h"

namespace tenet {
namespace {

struct Warnings {
  std::mutex mutex;
  WarningHandler handler;
  std::set<std::string> given;
};

// Never destroyed, since a serializer's thread may outlive `main`.
Warnings& warnings() {
  static auto* const shared = new Warnings();
  return *shared;
}

std::string name_of(const RegisteredSchema& schema) {
  if (!schema.subject.empty() && schema.version) {
    return fmt::format("Version {} of subject '{}'", *schema.version, excerpt(schema.subject));
  }
  if (schema.id) return fmt::format("The schema with ID {}", *schema.id);
  return "The schema with GUID " + schema.guid.value_or(Guid()).text();
}

// With a space for each control character, of ASCII or of the C1 block.
std::string one_line(std::string_view text) {
  const bool is_utf8 = is_valid_utf8(text);
  std::string line;
  for (const char c : text) {
    const auto byte = static_cast<uint8_t>(c);
    if (line.ends_with('\xC2') && byte < 0xA0) {
      line.back() = ' ';
    } else {
      line += byte < ' ' || byte == 0x7F || (byte > 0x7F && !is_utf8) ? ' ' : c;
    }
  }
  return line;
}

}  // namespace

void set_warning_handler(WarningHandler handler) {
  const std::lock_guard lock(warnings().mutex);
  warnings().handler = std::move(handler);
}

void client::warn_of_deprecation(const RegisteredSchema& schema, std::string_view advice) {
  const std::string name = name_of(schema);
  std::unique_lock lock(warnings().mutex);
  if (!warnings().given.insert(schema.guid ? schema.guid->text() : name).second) return;
  const WarningHandler handler = warnings().handler;
  lock.unlock();

  const std::string line =
      one_line(fmt::format("{} is deprecated{}{}", name, advice.empty() ? "" : ": ", advice));
  if (handler) return handler(line);
  std::fputs(fmt::format("tenet: warning: {}\n", line).c_str(), stderr);
}

}  // namespace tenet
