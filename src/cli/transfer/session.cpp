#include "cli/transfer/session.h"

#include "cli/output.h"
#include "cli/transfer/batches.h"

namespace tenet::api {

constexpr auto members_of(Of<cli::TransferStart>) {
  using Start = cli::TransferStart;
  return std::tuple{Member{"resumed", &Start::is_resumed}, Member{"mirror", &Start::is_mirror},
                    Member{"hasIds", &Start::has_ids},
                    Member{"maxRequestBytes", &Start::request_bytes}};
}

}  // namespace tenet::api

namespace tenet::cli {
namespace {

using registry::ImportOptions;
using registry::ImportOutcome;

void print_some(const std::vector<std::string>& lines, std::string_view lead) {
  constexpr size_t most = 50;
  for (size_t i = 0; i < std::min(lines.size(), most); ++i)
    print_error(fmt::format("{}: {}", lead, lines[i]));
  if (lines.size() > most) print_error(fmt::format("{}: and {} more", lead, lines.size() - most));
}

client::Request transfer_request(const char* method) { return own_request(method, "/transfer"); }

}  // namespace

Result<TransferSession> TransferSession::begin(Registry target, registry::TransferKind kind,
                                               std::string source) {
  TransferSession session(std::move(target), Guid::random().text());
  const registry::Transfer wanted{kind, std::move(source), session.run_};
  TENET_ASSIGN(session.start_, session.target_.ask<TransferStart>(
                                   transfer_request("PUT").with_body(api::to_json(wanted))));
  session.may_have_changed_ = session.start_.is_resumed;
  return session;
}

Status TransferSession::require_room(size_t line_bytes) const {
  const size_t needed = line_bytes + Batches::frame_bytes;
  if (std::cmp_less_equal(needed, start_.request_bytes)) return {};
  return fail(Code::body_too_large,
              "One schema needs a request of {} bytes, and the target's max-request-bytes is {}",
              needed, start_.request_bytes);
}

Status TransferSession::check(const Lines& lines, ImportOptions options) {
  options.dry_run = true;
  TENET_ASSIGN(const ImportOutcome outcome, send_batches(lines, std::move(options)));
  if (outcome.conflicts.empty()) return {};
  print_some(outcome.conflicts, "conflict");
  return fail(Code::not_permitted,
              "The target holds other content, which is never overwritten. IDs and versions must "
              "agree; for settings, --keep-existing keeps the target's");
}

Result<ImportOutcome> TransferSession::send(const Lines& lines, const ImportOptions& options) {
  TENET_ASSIGN(ImportOutcome outcome, send_batches(lines, options));
  print_some(outcome.kept, "kept");
  return outcome;
}

Result<ImportOutcome> TransferSession::send_batches(const Lines& lines, ImportOptions options) {
  options.run = run_;
  const bool changes = !options.dry_run;
  Batches batches(target_, std::move(options), start_.request_bytes);
  const auto take = [&](std::string_view line) {
    return require_room(line.size()).and_then([&] { return batches.add(line); });
  };
  Result<ImportOutcome> outcome = lines(take).and_then([&] { return batches.finish(); });
  may_have_changed_ |= changes && batches.has_sent();
  return outcome;
}

Result<bool> TransferSession::is_still_ours() const {
  TENET_ASSIGN(const auto open, target_.ask<registry::Transfer>(transfer_request("GET")));
  return open.run == run_;
}

Status TransferSession::complete() {
  TENET_TRY(target_.send(transfer_request("DELETE").query("run", run_)));
  return {};
}

Failure TransferSession::give_up(const Error& error, std::string_view advice) {
  if (error.code == Code::conflict) return Failure(error);  // It is another run's now.
  if (!may_have_changed_ && complete())
    return fail(error.code, "{}\nNothing was changed", error.message);
  return fail(error.code, "{}\n{}", error.message, advice);
}

Status release_transfer(const Registry& target) {
  TENET_ASSIGN(const auto open, target.ask<registry::Transfer>(transfer_request("DELETE")));
  print_error(
      open.source.empty()
          ? "No import or migration was unfinished"
          : fmt::format("The {} is given up, and {} takes writes again. What was copied stays",
                        api::name_of(open.kind), target.url()));
  return {};
}

Status require_uninterrupted() {
  if (interrupted()) return fail(Code::io_failed, "Interrupted");
  return {};
}

std::string describe_next_ids(const ImportOutcome& outcome, int32_t gap) {
  constexpr size_t most = 5;
  std::string text;
  size_t count = 0;
  for (const auto& [context, id] : outcome.next_ids) {
    if (context == registry::SubjectName::global().context_label() || ++count > most) continue;
    text +=
        fmt::format("{}{}{}", count == 1 ? "" : "; ", id, context == "." ? "" : " in " + context);
  }
  return text.empty() ? text
                      : fmt::format("{}{} (a gap of {})", text, count > most ? "; ..." : "", gap);
}

}  // namespace tenet::cli
