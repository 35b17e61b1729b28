#include "base/pending_file.h"
#include "cli/line_reader.h"
#include "cli/output.h"
#include "cli/progress.h"
#include "cli/table.h"
#include "cli/time_text.h"
#include "cli/transfer/options.h"
#include "cli/transfer/session.h"
#include "cli/transfer_commands.h"
#include "registry/transfer/envelope.h"

namespace tenet::cli {
namespace {

using registry::ExportSummary;
using registry::ImportOutcome;

struct ImportRequest {
  std::string path;
  bool only_verifies = false;
  bool without_users = false;
};

// An export is read more than once, so what comes through a pipe is copied to a file first.
class ExportFile {
 public:
  static Result<ExportFile> open(const std::string& path) {
    ExportFile file(path);
    TENET_ASSIGN(Input input, Input::open(path));
    std::error_code error;
    if (path != "-" && std::filesystem::is_regular_file(path, error)) return file;
    TENET_ASSIGN(PendingFile copy, PendingFile::create(std::filesystem::temp_directory_path(error) /
                                                       "a copy of the input"));
    for (std::string bytes;; bytes.clear()) {
      TENET_TRY(require_uninterrupted());
      TENET_ASSIGN(const size_t count, input.append_to(bytes, 256 << 10));
      if (count == 0) break;
      TENET_TRY(copy.append(bytes));
    }
    file.copy_.emplace(std::move(copy));
    return file;
  }

  // Calls `take` with each item, and checks all of the file.
  Result<ExportSummary> read(const char* label, const TakeLine& take) const {
    TENET_ASSIGN(Input input, Input::open(copy_ ? copy_->temporary_path() : path_));
    LineReader lines(std::move(input));
    registry::ExportCheck check;
    Progress progress(label);
    const auto at_line = [&](const Error& error) {
      return fail(error.code, "{}, line {}: {}", input_name(path_), lines.number(), error.message);
    };
    while (true) {
      TENET_TRY(require_uninterrupted());
      const Result<std::optional<std::string_view>> line = lines.next();
      if (!line && line.error().code != Code::invalid_data) return Failure(line.error());
      if (!line)
        return at_line(
            {Code::invalid_data, "It is not UTF-8 text: the export is damaged, or compressed"});
      if (!*line) break;
      const Result<bool> is_item = check.add(**line);
      if (!is_item) return at_line(is_item.error());
      if (*is_item) TENET_TRY(take(**line));
      progress.set_total(check.header().versions);
      if (registry::kind_of_line(**line) == registry::version_kind) progress.advance();
    }
    return check.finish().map_error([&](const Error& error) {
      return Error{error.code, fmt::format("{}: {}", input_name(path_), error.message)};
    });
  }

 private:
  explicit ExportFile(std::string path) : path_(std::move(path)) {}

  std::string path_;
  std::optional<PendingFile> copy_;
};

class Restore {
 public:
  Restore(const ImportRequest& request, const ExportFile& file, const ExportSummary& summary)
      : request_(request), file_(file), summary_(summary) {}

  Result<ImportOutcome> run(const Registry& target, registry::ImportOptions options) const {
    options.store = summary_.header.store;
    TENET_ASSIGN(TransferSession session,
                 TransferSession::begin(target, registry::TransferKind::import, summary_.checksum));
    Result<ImportOutcome> outcome = check_and_send(session, options);
    if (outcome) return outcome;
    return session.give_up(
        outcome.error(),
        "The import is unfinished, and the registry refuses writes. Run it again to "
        "finish, or `tenet import --release` to give it up");
  }

 private:
  Result<ImportOutcome> check_and_send(TransferSession& session,
                                       const registry::ImportOptions& options) const {
    TENET_TRY(session.require_room(summary_.longest_line));
    const auto can_conflict = [&](std::string_view kind) {
      const bool has_id = kind == registry::version_kind || kind == registry::purged_kind;
      return has_id ? session.start().has_ids : kind != registry::audit_kind;
    };
    TENET_TRY(session.check(lines_where("Checking", can_conflict), options));
    TENET_ASSIGN(ImportOutcome outcome,
                 session.send(lines_where("Importing", [](auto) { return true; }), options));
    TENET_TRY(session.complete());
    return outcome;
  }

  [[nodiscard]] Lines lines_where(const char* label,
                                  std::function<bool(std::string_view kind)> is_wanted) const {
    return [this, label, is_wanted = std::move(is_wanted)](const TakeLine& take) -> Status {
      const auto take_wanted = [&](std::string_view line) {
        const std::string_view kind = registry::kind_of_line(line);
        const bool is_left_out = request_.without_users && registry::is_access_kind(kind);
        return is_wanted(kind) && !is_left_out ? take(line) : Status();
      };
      TENET_ASSIGN(const ExportSummary again, file_.read(label, take_wanted));
      if (again.checksum == summary_.checksum) return {};
      return fail(Code::io_failed, "{} was replaced while it was being read", request_.path);
    };
  }

  const ImportRequest& request_;
  const ExportFile& file_;
  const ExportSummary& summary_;
};

// With no outcome, the file was only verified.
Status print_summary(const ExportSummary& summary, const std::optional<ImportOutcome>& outcome,
                     int32_t id_gap, const OutputStyle& style) {
  const int64_t versions = summary.count(registry::version_kind);
  if (!style.is_json()) {
    return print_text(labelled_lines(
        {{"Export of", format_time(summary.header.time_ms)},
         {"Versions", outcome
                          ? fmt::format("{}, of which {} were added", versions, outcome->versions)
                          : fmt::format("{}; the file is whole", versions)},
         {"Next ID", outcome ? describe_next_ids(*outcome, id_gap) : ""}}));
  }
  std::string text;
  json::Writer out(text);
  out.begin_object().key("time").integer(summary.header.time_ms).key("versions").integer(versions);
  if (outcome) {
    out.key("added").integer(outcome->versions).key("idGap").integer(id_gap);
    api::write(out.key("nextIds"), outcome->next_ids);
    api::write(out.key("kept"), outcome->kept);
  }
  out.end_object();
  return print_json(text);
}

}  // namespace

Exit import_registry(Arguments arguments) {
  ImportRequest request;
  Options options("import",
                  "Restore a file of `tenet export`. It overwrites nothing, and can be run again");
  options.add_text("path", "PATH", request.path, "The file, or - for standard input").positional();
  options.add_switch("verify", request.only_verifies,
                     "Only check that the file is whole; needs no registry");
  options.add_switch("without-users", request.without_users, "Leave out users and rules");
  const TransferOptions transfer(options);
  const OutputStyle style(options);
  const RegistryOptions registry_options(options);
  options.add_example("tenet import registry.jsonl");
  options.add_example("zstd -dc registry.jsonl.zst | tenet import - --id-gap 100000");
  if (const std::optional<Exit> exit = options.parse(arguments)) return *exit;

  return conclude(registry_options.connect().and_then([&](const Registry& target) -> Status {
    if (transfer.only_releases()) return release_transfer(target);
    if (request.path.empty())
      return fail(Code::invalid_setting, "PATH is required: the file to import");
    catch_interrupts();
    TENET_ASSIGN(const ExportFile file, ExportFile::open(request.path));
    TENET_ASSIGN(const ExportSummary summary,
                 file.read("Verifying", [](std::string_view) { return Status(); }));
    const registry::ImportOptions chosen = transfer.chosen_for_backup(summary.header.time_ms);
    std::optional<ImportOutcome> outcome;
    if (!request.only_verifies) {
      TENET_ASSIGN(outcome, Restore(request, file, summary).run(target, chosen));
    }
    return print_summary(summary, outcome, chosen.id_gap, style);
  }));
}

}  // namespace tenet::cli
