#include "registry/transfer/hold.h"

#include <algorithm>

#include "json/parse.h"

namespace tenet::registry {
namespace {

constexpr std::string_view open_note = "open";
constexpr std::string_view mirror_note = "mirror";

void put_note(Transaction& txn, std::string_view name, std::optional<std::string> json) {
  txn.add(PutExtra{{std::string(transfer_kind), std::string(name), std::move(json)}});
}

// Every change is audited, so while the sequence number stands, nothing else has been written.
std::string mirror_mark(std::string_view source, int64_t audit_sequence) {
  return api::to_json(fmt::format("{} {}", audit_sequence, source));
}

bool holds_only_what_came_from(const State& state, std::string_view source) {
  if (state.versions.empty() && state.configs.empty() && state.modes.empty()) return true;
  const std::string* mark = state.extra(transfer_kind, mirror_note);
  return mark != nullptr && *mark == mirror_mark(source, state.audit_sequence);
}

std::string how_to_end(const Transfer& transfer) {
  if (transfer.kind == TransferKind::import) {
    return "an import is unfinished. Run `tenet import` on the same file to finish it, or "
           "`tenet import --release` to give it up";
  }
  return "it is being migrated from another registry. To cut over, run `tenet migrate` from that "
         "one without --follow; or add --release to give it up";
}

template <class... Kinds>
bool is_any_of(const Record& record) {
  return (std::holds_alternative<Kinds>(record) || ...);
}

}  // namespace

Result<Transfer> Transfer::from_json(const json::Value& body) {
  constexpr size_t most_bytes = 2048;
  TENET_ASSIGN(Transfer given, api::read_as<Transfer>(body));
  for (const std::string* text : {&given.source, &given.run}) {
    if (!text->empty() && text->size() <= most_bytes) continue;
    return fail(Code::unprocessable, "A transfer needs a source and a run, of 1 to {} bytes each",
                most_bytes);
  }
  return given;
}

std::optional<Transfer> open_transfer(const State& state) {
  const std::string* note = state.extra(transfer_kind, open_note);
  if (note == nullptr) return std::nullopt;
  return json::parse(*note).and_then(api::read_as<Transfer>).value_or(Transfer());
}

Result<Transfer> transfer_of_run(const State& state, std::string_view run) {
  std::optional<Transfer> open = open_transfer(state);
  if (open && open->run == run) return std::move(*open);
  return fail(Code::conflict, "The transfer has been {} by another run",
              open ? "taken over" : "ended");
}

Result<Transfer> begin_transfer(Transaction& txn, const Transfer& wanted) {
  const std::optional<Transfer> open = open_transfer(txn.state());
  if (open && (open->kind != wanted.kind || open->source != wanted.source)) {
    return fail(Code::conflict, "The registry is taking other data ({}): {}", excerpt(open->source),
                how_to_end(*open));
  }
  Transfer transfer =
      open.value_or(Transfer{.kind = wanted.kind,
                             .source = wanted.source,
                             .started_ms = txn.now().time_since_epoch().count(),
                             .is_mirror = wanted.kind == TransferKind::migration &&
                                          holds_only_what_came_from(txn.state(), wanted.source),
                             .audit_sequence = txn.state().audit_sequence});
  transfer.run = wanted.run;
  continue_transfer(txn, transfer);
  return transfer;
}

void continue_transfer(Transaction& txn, const Transfer& transfer) {
  put_note(txn, open_note, api::to_json(transfer));
}

Status end_transfer(Transaction& txn, std::string_view run) {
  const State& state = txn.state();
  const std::optional<Transfer> open = open_transfer(state);
  if (!open) return {};
  if (!run.empty()) TENET_TRY(transfer_of_run(state, run));
  put_note(txn, open_note, std::nullopt);
  if (open->changes == 0) return {};

  txn.audit({.action = "import",
             .target = open->source,
             .new_value = fmt::format("{} {}, with {} changes", api::name_of(open->kind),
                                      run.empty() ? "given up" : "complete", open->changes)});
  if (open->is_mirror)
    put_note(txn, mirror_note, mirror_mark(open->source, state.audit_sequence + 1));
  return {};
}

Status require_not_held(const State& state, std::span<const Record> records) {
  if (records.empty() || state.extra(transfer_kind, open_note) == nullptr) return {};
  const auto is_transfers_own = [](const Record& record) {
    const auto* extra = std::get_if<PutExtra>(&record);
    return extra != nullptr && extra->kind == transfer_kind;
  };
  // Users and rules can still change: they must be ready before a cut-over.
  const auto is_held = is_any_of<PutVersion, EraseVersion, DeleteSubject, PutConfig, PutMode,
                                 PutContext, PutAssociation, PutAnnotation>;
  if (std::ranges::none_of(records, is_held) || std::ranges::any_of(records, is_transfers_own)) {
    return {};
  }
  return fail(Code::not_permitted, "The registry takes no changes, because {}",
              how_to_end(open_transfer(state).value_or(Transfer())));
}

}  // namespace tenet::registry
