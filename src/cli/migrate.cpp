#include <thread>

#include "cli/output.h"
#include "cli/table.h"
#include "cli/transfer/comparison.h"
#include "cli/transfer/migration.h"
#include "cli/transfer/options.h"
#include "cli/transfer_commands.h"

namespace tenet::cli {
namespace {

constexpr std::string_view how_to_go_on =
    "The target still refuses writes. Run `tenet migrate` again to go on, without --follow to cut "
    "over, or with --release to use the target as it is";

struct MigrateRequest {
  bool follows = false;
  size_t interval_ms = 2000;
};

// Opening a transfer is a write, and none may reach the source.
Status require_two_registries(const Registry& source, const Registry& target) {
  const client::Request identity("GET", "/v1/metadata/id");
  TENET_ASSIGN(const std::string ours, target.send(identity));
  const Result<std::string> theirs = source.send(identity);
  if (!theirs && theirs.error().code < Code::bad_request) return Failure(theirs.error());
  if (theirs != ours) return {};
  return fail(Code::invalid_setting, "{} and {} are the same registry", source.url(), target.url());
}

class MigrateCommand {
 public:
  MigrateCommand(const Registry& source, const Registry& target, TransferSession& session,
                 const registry::ImportOptions& options, const OutputStyle& style)
      : source_(source),
        target_(target),
        session_(session),
        options_(options),
        style_(style),
        migration_(source, target, session, options) {}

  Status cut_over() {
    constexpr int most_rounds = 5;
    TENET_TRY(migration_.run_round());
    for (int round = 2;; ++round) {
      TENET_ASSIGN(const size_t changes, migration_.run_round());
      if (changes == 0) break;
      if (round < most_rounds) continue;
      warn("The source keeps changing. What is registered there from now on is not copied");
      break;
    }
    TENET_ASSIGN(const bool agrees, compare());
    if (!agrees) return fail(Code::invalid_data, "The target does not answer as the source does");
    TENET_TRY(session_.complete());
    const api::Mode mode = migration_.copied().mode_of({}).value_or(api::Mode::read_write);
    if (mode != api::Mode::read_write) {
      warn(
          fmt::format("The source's mode, {}, was copied too. `tenet mode READWRITE` opens the "
                      "target to new schemas",
                      api::name_of(mode)));
    }
    return {};
  }

  Status follow(std::chrono::milliseconds interval) {
    TENET_TRY(migration_.run_round());
    TENET_TRY(compare());
    print_error(fmt::format("Following {}. To cut over, run `tenet migrate` without --follow",
                            source_.url()));
    std::string last_trouble;
    while (wait(interval)) {
      const Result<bool> goes_on = follow_once();
      if (goes_on == false || (!goes_on && goes_on.error().code == Code::conflict)) {
        print_error("Another run has taken over or ended the migration");
        return {};
      }
      if (!goes_on && goes_on.error().code == Code::not_permitted) return Failure(goes_on.error());
      const std::string trouble = goes_on || interrupted() ? "" : goes_on.error().message;
      if (!trouble.empty() && trouble != last_trouble) warn(trouble + "; trying again");
      last_trouble = trouble;
    }
    print_error(fmt::format("Stopped following. {}", how_to_go_on));
    return {};
  }

 private:
  // False if interrupted.
  static bool wait(std::chrono::milliseconds time) {
    constexpr std::chrono::milliseconds step(50);
    for (; time.count() > 0 && !interrupted(); time -= step)
      std::this_thread::sleep_for(std::min(time, step));
    return !interrupted();
  }

  Result<bool> follow_once() {
    TENET_ASSIGN(const bool is_ours, session_.is_still_ours());
    if (!is_ours) return false;
    TENET_ASSIGN(const size_t changes, migration_.run_round());
    if (changes > 0) {
      print_error(fmt::format("Caught up: the source has {} versions",
                              migration_.copied().versions.size()));
    }
    return true;
  }

  // Prints the result. What only the target has, or was told to keep, is listed, but is no failure.
  Result<bool> compare() {
    TENET_ASSIGN(const Comparison found, compare_registries(source_, migration_.copied(), target_));
    TENET_TRY(style_.is_json() ? print_json(as_json(found)) : print_text(as_text(found)));
    return std::ranges::all_of(found.differences, [&](const Difference& it) {
      return it.source.empty() || (it.is_setting && options_.existing == registry::Existing::keep);
    });
  }

  [[nodiscard]] std::string as_json(const Comparison& found) const {
    std::string text;
    json::Writer out(text);
    out.begin_object().key("versions").integer(std::ssize(migration_.copied().versions));
    out.key("added")
        .integer(migration_.outcome().versions)
        .key("reformatted")
        .integer(found.reformatted);
    api::write(out.key("idGap").integer(options_.id_gap).key("nextIds"),
               migration_.outcome().next_ids);
    api::write(out.key("differences"), found.differences);
    out.end_object();
    return text;
  }

  [[nodiscard]] std::string as_text(const Comparison& found) const {
    const std::string summary = labelled_lines(
        {{"Versions", fmt::format("{} in the source, {} added", migration_.copied().versions.size(),
                                  migration_.outcome().versions)},
         {"Reformatted", found.reformatted > 0 ? std::to_string(found.reformatted) : ""},
         {"Next ID", describe_next_ids(migration_.outcome(), options_.id_gap)},
         {"Differences",
          found.differences.empty() ? "none" : std::to_string(found.differences.size())}});
    Table table({"what", "source", "target"});
    for (const Difference& it : found.differences) {
      table.add({it.what, it.source.empty() ? "(only in the target)" : it.source, it.target});
    }
    return table.empty() ? summary : summary + "\n" + table.as_columns();
  }

  const Registry& source_;
  const Registry& target_;
  TransferSession& session_;
  const registry::ImportOptions& options_;
  const OutputStyle& style_;
  Migration migration_;
};

}  // namespace

Exit migrate(Arguments arguments) {
  MigrateRequest request;
  Options options(
      "migrate",
      "Copy another registry, with its IDs, and compare the two. The source is only read");
  options.add_switch("follow", request.follows,
                     "Keep copying changes. The target refuses writes until a run without it");
  options.add_number("interval-ms", request.interval_ms, 86'400'000,
                     "The pause between two readings of the source");
  const TransferOptions transfer(options);
  const OutputStyle style(options);
  const RegistryOptions source_options(options, "from");
  const RegistryOptions target_options(options);
  options.add_example("tenet migrate --from http://old-registry:8081");
  options.add_example(
      "tenet migrate --from https://USER:PASSWORD@old-registry --from-ca-cert old-ca.pem --follow");
  if (const std::optional<Exit> exit = options.parse(arguments)) return *exit;

  return conclude(target_options.connect().and_then([&](const Registry& target) -> Status {
    if (transfer.only_releases()) return release_transfer(target);
    TENET_ASSIGN(const Registry source, source_options.connect());
    TENET_TRY(require_two_registries(source, target));
    catch_interrupts();
    TENET_ASSIGN(TransferSession session,
                 TransferSession::begin(target, registry::TransferKind::migration, source.url()));
    MigrateCommand command(source, target, session, transfer.chosen(), style);
    const Status done = request.follows
                            ? command.follow(std::chrono::milliseconds(request.interval_ms))
                            : command.cut_over();
    if (!done) return session.give_up(done.error(), how_to_go_on);
    return {};
  }));
}

}  // namespace tenet::cli
