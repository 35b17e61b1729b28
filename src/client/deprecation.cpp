#include "client/deprecation.h"

#include <cstdio>
#include <mutex>
#include <set>

#include <tenet/warnings.h>

#include "base/controls.h"
#include "base/failure.h"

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

  const std::string line = without_controls(
      fmt::format("{} is deprecated{}{}", name, advice.empty() ? "" : ": ", advice));
  if (handler) return handler(line);
  std::fputs(fmt::format("tenet: warning: {}\n", line).c_str(), stderr);
}

}  // namespace tenet
