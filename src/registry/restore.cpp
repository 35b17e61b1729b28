#include "registry/restore.h"

#include "registry/compatibility.h"
#include "registry/configure.h"
#include "registry/errors.h"
#include "registry/lifecycle.h"
#include "registry/link.h"
#include "registry/listing.h"

namespace tenet::registry {
namespace {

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
// it; `stayed` has the numbers of the later ones that were live before the restore.
Status require_fits(Transaction& txn, const Found& restored, std::span<const int32_t> stayed) {
  const State& state = txn.state();
  const Subject& subject = *state.subjects.find(restored.subject);
  const api::Config config = effective_config(txn, restored.subject);
  const int32_t number = restored.number;
  TENET_TRY(require_follows(txn, restored, *state.version(&subject, number),
                            versions_between(state, subject, 0, number - 1), config));
  for (const int32_t later : stayed) {
    TENET_TRY(require_follows(txn, restored, *state.version(&subject, later),
                              versions_between(state, subject, number, number), config));
    if (*config.level < api::Level::backward_transitive) break;
  }
  return {};
}

// In one pass, since every version of a long history may have a name.
Status require_free_names(const State& state, const SubjectName& subject,
                          const std::vector<Version>& returning) {
  const auto clash = [&](int32_t number, int32_t rival, std::string_view label) {
    return fail(Code::conflict,
                "Versions {} and {} of subject '{}' are both named '{}'; rename one of them first",
                number, rival, subject.text(), label);
  };
  std::unordered_map<std::string_view, int32_t> wanted;
  for (const Version& version : returning) {
    const api::Annotation* notes = annotation_of(state, Found::of(subject, version));
    if (notes == nullptr || notes->name.empty()) continue;
    const auto [first, is_new] = wanted.emplace(notes->name, version.number);
    if (!is_new) return clash(version.number, first->second, notes->name);
  }
  if (wanted.empty()) return {};
  const auto is_own = [&](const VersionName& it) { return it.subject <=> subject; };
  for (const auto& [key, notes] : state.annotations.matching(is_own)) {
    const auto taken = wanted.find(notes->name);
    if (taken == wanted.end()) continue;
    const Version* rival = select_version(state, subject, key.number, Deleted::hidden);
    if (rival != nullptr && annotation_of(state, Found::of(subject, *rival)) != nullptr) {
      return clash(taken->second, rival->number, notes->name);
    }
  }
  return {};
}

// `returning` is in ascending order. The transaction advances only where a step depends on the
// last, since each advance copies a path of every index.
Status bring_back(Transaction& txn, const Restoration& request,
                  const std::vector<Version>& returning) {
  const SubjectName& name = request.subject;
  const Subject subject = *txn.state().subjects.find(name);
  // With nothing live there is nothing to break.
  const bool is_checked = subject.live_versions > 0 && !request.force;
  std::vector<int32_t> stayed;
  for (const auto& [key, version] :
       versions_between(txn.state(), subject, returning.front().number, subject.latest)) {
    if (!version.deleted) stayed.push_back(key.number);
  }
  for (const Version& version : returning) {
    const Found found = Found::of(name, version);
    if (std::ranges::count(version.schema->targets(), name, &VersionName::subject) > 0)
      txn.settle();
    if (!standing_of(txn.state(), found).is_disabled()) {
      TENET_TRY(require_usable_targets(txn, found));
    }
    txn.add(PutVersion{name, {version.schema, version.registered, version.number}});
    txn.audit({.action = "restore",
               .subject = std::string(name.text()),
               .version = version.number,
               .id = version.schema->id(),
               .message = request.force ? "forced" : ""});
    if (!is_checked) continue;
    txn.settle();
    TENET_TRY(
        require_fits(txn, found, {std::ranges::upper_bound(stayed, version.number), stayed.end()}));
  }
  return {};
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
    versions = versions_between(txn.state(), *subject, number, number);
    if (versions.empty()) return errors::version_not_found(number);
  }
  std::vector<Version> returning;
  std::vector<int32_t> numbers;
  for (const auto& [key, version] : versions) {
    if (!version.deleted || request.left_out.contains(version.number)) continue;
    returning.push_back(version);
    numbers.push_back(version.number);
  }
  if (returning.empty()) return numbers;
  TENET_TRY(require_writable(txn.state(), name));
  TENET_TRY(require_free_names(txn.state(), name, returning));
  TENET_TRY(bring_back(txn, request, returning));
  return numbers;
}

}  // namespace tenet::registry
