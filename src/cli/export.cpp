#include <csignal>
#include <fstream>

#include "base/pending_file.h"
#include "cli/output.h"
#include "cli/progress.h"
#include "cli/table.h"
#include "cli/time_text.h"
#include "cli/transfer/session.h"
#include "cli/transfer_commands.h"
#include "registry/transfer/envelope.h"

namespace tenet::cli {
namespace {

namespace fs = std::filesystem;
using registry::ExportSummary;

// Checks the export as it passes, so that only a whole one counts as a backup.
Result<ExportSummary> download(const Registry& registry, client::Request request,
                               const client::Request::Receiver& write) {
  registry::ExportCheck check;
  Progress progress("Exporting");
  std::string unfinished;
  const auto receive = [&](std::string_view bytes) -> Status {
    TENET_TRY(require_uninterrupted());
    TENET_TRY(write(bytes));
    for (size_t end = 0; (end = bytes.find('\n')) != std::string_view::npos;
         bytes.remove_prefix(end + 1)) {
      unfinished += bytes.substr(0, end);
      TENET_TRY(check.add(unfinished));
      progress.set_total(check.header().versions);
      if (registry::kind_of_line(unfinished) == registry::version_kind) progress.advance();
      unfinished.clear();
    }
    unfinished += bytes;
    return {};
  };
  TENET_TRY(registry.send(request.streamed_to(receive)));
  return check.finish();
}

// Follows a link, and replaces nothing but an earlier export or an empty file.
Result<fs::path> destination_of(const std::string& given) {
  std::error_code error;
  const fs::file_status status = fs::status(given, error);
  if (!exists(status)) return fs::path(given);
  if (!is_regular_file(status)) {
    return fail(Code::io_failed, "{} is {}; give a file's name, or - for standard output", given,
                is_directory(status) ? "a folder" : "not a plain file");
  }
  std::string start(64, '\0');
  std::ifstream file(given, std::ios::binary);
  start.resize(file.read(start.data(), std::ssize(start)).gcount());
  if (!file.is_open() ||
      (!start.empty() && !registry::starts_as_export(without_byte_order_mark(start)))) {
    return fail(Code::io_failed, "{} exists and is not an export, so it is not replaced", given);
  }
  return fs::canonical(given, error);
}

Result<ExportSummary> export_to_file(const Registry& registry, const client::Request& request,
                                     const std::string& path) {
  // So that passing a limit on the size of files is an error like a full disk, and is cleaned up.
  std::signal(SIGXFSZ, SIG_IGN);
  TENET_ASSIGN(PendingFile file, destination_of(path).and_then(PendingFile::create));
  TENET_ASSIGN(ExportSummary summary, download(registry, request, [&](std::string_view bytes) {
                 return file.append(bytes);
               }));
  TENET_TRY(file.commit());
  return summary;
}

Status write_all_output(std::string_view bytes) {
  TENET_ASSIGN(const size_t written, write_output(bytes));
  if (written == bytes.size()) return {};
  return fail(Code::io_failed, "The export was cut short: standard output took only a part of it");
}

Status print_summary(const ExportSummary& summary, const std::string& path,
                     const OutputStyle& style) {
  const int64_t users = summary.count(registry::user_kind);
  const int64_t audit_entries = summary.count(registry::audit_kind);
  if (!style.is_json()) {
    return print_text(labelled_lines({{"File", path},
                                      {"As of", format_time(summary.header.time_ms)},
                                      {"Versions", std::to_string(summary.header.versions)},
                                      {"Audit entries", std::to_string(audit_entries)},
                                      {"Users", users > 0 ? std::to_string(users) : ""}}));
  }
  std::string text;
  json::Writer out(text);
  out.begin_object().key("file").string(path).key("time").integer(summary.header.time_ms);
  out.key("versions").integer(summary.header.versions).key("auditEntries").integer(audit_entries);
  out.key("users").integer(users).key("sha256").string(summary.checksum).end_object();
  return print_json(text);
}

}  // namespace

Exit export_registry(Arguments arguments) {
  std::string path;
  bool short_audit = false;
  Options options("export", "Write a backup of the whole registry, as it is at one instant");
  options.add_text("path", "PATH", path, "The file, or - for standard output")
      .positional()
      .required();
  options.add_switch(
      "short-audit", short_audit,
      "On a node that is cut off from Kafka, leave out the audit entries that it lacks");
  const OutputStyle style(options);
  const RegistryOptions registry_options(options);
  options.add_example("tenet export registry.jsonl");
  options.add_example("tenet export - | zstd > registry.jsonl.zst");
  if (const std::optional<Exit> exit = options.parse(arguments)) return *exit;

  return conclude(registry_options.connect().and_then([&](const Registry& registry) -> Status {
    catch_interrupts();
    const client::Request request = own_request("GET", "/export").flag("shortAudit", short_audit);
    TENET_ASSIGN(const ExportSummary summary, path == "-"
                                                  ? download(registry, request, write_all_output)
                                                  : export_to_file(registry, request, path));
    if (!summary.header.has_access)
      warn("Users and rules are left out: only an administrator can export them");
    return path == "-" ? Status() : print_summary(summary, path, style);
  }));
}

}  // namespace tenet::cli
