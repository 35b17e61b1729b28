#include "registry/restore.h"

#include "registry/compatibility.h"
#include "registry/configure.h"
#include "registry/errors.h"
#include "registry/lifecycle.h"
#include "registry/link.h"

namespace tenet::registry {
namespace {

State::Versions numbered(const State& state, const Subject& subject, int32_t first, int32_t last) {
  return state.versions.matching([&](const VersionKey& key) {
    return key <=> VersionKey{subject.key, std::clamp(key.number, first, last)};
  });
}

Status require_follows(Transaction& txn, const Found& restored, const Version& later,
                       const State::Versions& earlier, const api::Config& config) {
  TENET_ASSIGN(const Linked linked, link(txn, *later.schema));
  TENET_ASSIGN(const Reasons reasons, reasons_against(txn, linked, earlier.reversed(), config));
  if (reasons.empty()) return {};
  const bool may_see = txn.may(Right::read, restored.subject) && !linked.concealed;
  return fail(Code::incompatible_schema,
              "Restoring version {} of subject '{}' would break its level {}, at version {}; "
              "force=true overrides. {}",
              restored.number, restored.subject.text(), api::name_of(*config.level), later.number,
              may_see ? reasons.front() : "");
}

// The state has the version live again. Versions registered meanwhile were never checked against
// it.
Status require_fits(Transaction& txn, const Found& restored) {
  const State& state = txn.state();
  const Subject& subject = *state.subjects.find(restored.subject);
  const api::Config config = effective_config(txn, restored.subject);
  const int32_t number = restored.number;
  TENET_TRY(require_follows(txn, restored, *state.version(&subject, number),
                            numbered(state, subject, 0, number - 1), config));
  for (const auto& [key, later] : numbered(state, subject, number, highest_number)) {
    if (later.deleted || later.number == number) continue;
    TENET_TRY(
        require_follows(txn, restored, later, numbered(state, subject, number, number), config));
    if (*config.level < api::Level::backward_transitive) break;
  }
  return {};
}

Status require_free_name(const State& state, const Found& version) {
  const api::Annotation* notes = annotation_of(state, version);
  const Version* rival =
      notes != nullptr ? version_named(state, version.subject, notes->name) : nullptr;
  if (rival == nullptr) return {};
  return fail(Code::conflict,
              "Versions {} and {} of subject '{}' are both named '{}'; rename one of them first",
              version.number, rival->number, version.subject.text(), notes->name);
}

}  // namespace

EarlierRemovals::EarlierRemovals(const State& state, const SubjectName& subject) {
  for (const auto& [key, version] : state.versions_of(state.subjects.find(subject))) {
    undecided_.insert(version.number);
  }
}

bool EarlierRemovals::add(const api::AuditEntry& entry) {
  const std::string& action = entry.action;
  const bool removes = action == "delete" || (action == "import" && entry.new_value == "deleted");
  if (!removes && action != "import" && action != "restore" && !action.ends_with("register")) {
    return true;
  }
  if (!std::exchange(has_passed_removal_, true)) return removes && !entry.version;
  if (!entry.version) {
    numbers_.merge(undecided_);
  } else if (undecided_.erase(*entry.version) > 0 && removes) {
    numbers_.insert(*entry.version);
  }
  return !undecided_.empty();
}

Result<std::vector<int32_t>> restore(Transaction& txn, const Restoration& request) {
  const SubjectName& name = request.subject;
  TENET_TRY(txn.require(Right::alter, name));
  if (request.force) TENET_TRY(txn.require(Right::alter_configs, name));
  const Subject* subject = txn.state().subjects.find(name);
  if (subject == nullptr) return errors::subject_not_found(name);
  State::Versions versions = txn.state().versions_of(subject);
  if (request.number) {
    const int32_t number =
        request.number == latest_version ? (*versions.reversed()).key.number : *request.number;
    versions = numbered(txn.state(), *subject, number, number);
    if (versions.empty()) return errors::version_not_found(number);
  }
  // With nothing live there is nothing to break.
  const bool is_checked = subject->live_versions > 0 && !request.force;
  std::vector<int32_t> numbers;
  for (const auto& [key, version] : versions) {
    if (!version.deleted || request.left_out.contains(version.number)) continue;
    const Found found = Found::of(name, version);
    TENET_TRY(require_writable(txn.state(), name));
    TENET_TRY(require_free_name(txn.state(), found));
    if (!standing_of(txn.state(), found).is_disabled())
      TENET_TRY(require_usable_targets(txn, found));
    txn.add(PutVersion{name, {version.schema, version.registered, version.number}});
    txn.audit({.action = "restore",
               .subject = std::string(name.text()),
               .version = version.number,
               .id = version.schema->id(),
               .message = request.force ? "forced" : ""});
    txn.advance();
    if (is_checked) TENET_TRY(require_fits(txn, found));
    numbers.push_back(version.number);
  }
  return numbers;
}

}  // namespace tenet::registry
