#include "registry/configure.h"

#include "registry/errors.h"
#include "registry/listing.h"
#include "registry/remove.h"

namespace tenet::registry {
namespace {

using api::Config;
using api::Mode;

// Nearest first.
std::array<std::string_view, 3> chain_of(const SubjectName& scope) {
  return {scope.text(), scope.prefix(), SubjectName::global().text()};
}

// These always have a config and a mode, if only the defaults.
bool is_top_level(const SubjectName& scope) {
  return scope.text().empty() || scope == SubjectName::global();
}

Status require_unlocked(const Transaction& txn) {
  if (!txn.rules().modes_locked) return {};
  return fail(Code::not_permitted, "Mode changes are not allowed: the server has lock-modes set");
}

// These two store a scope's own setting, or with none remove it, unless that changes nothing.
void put_config(Transaction& txn, const SubjectName& scope, const std::optional<Config>& config) {
  const auto* stored = txn.state().configs.find(scope);
  if (stored != nullptr ? **stored == config : !config) return;
  txn.add(PutConfig{scope, config});
  txn.audit({.action = "config",
             .subject = std::string(scope.text()),
             .old_value = stored != nullptr ? api::to_json(**stored) : "",
             .new_value = config ? api::to_json(*config) : ""});
}

void put_mode(Transaction& txn, const SubjectName& scope, std::optional<Mode> mode) {
  const Mode* stored = txn.state().modes.find(scope);
  if (stored != nullptr ? *stored == mode : !mode) return;
  txn.add(PutMode{scope, mode});
  txn.audit({.action = "mode",
             .subject = std::string(scope.text()),
             .old_value = std::string(stored != nullptr ? api::name_of(*stored) : ""),
             .new_value = std::string(mode ? api::name_of(*mode) : "")});
}

bool takes_mode_from(const State& state, const SubjectName& subject, const SubjectName& scope) {
  for (const std::string_view name : chain_of(subject)) {
    if (scope == name) return true;
    if (state.modes.find(name) != nullptr) return false;
  }
  return false;
}

// An import into an empty scope must not collide with what was soft-deleted there. Unlike
// Confluent, this spares the subjects that will not be in IMPORT.
Status clear_for_import(Transaction& txn, const SubjectName& scope) {
  for (SubjectScan scan = SubjectScan::under(txn.state(), scope); const auto entry = scan.next();) {
    if (entry->value.live_versions == 0) continue;
    return fail(
        Code::not_permitted, "Cannot import since found existing subjects{}; force=true overrides",
        txn.may(Right::read, entry->key) ? fmt::format(", such as '{}'", entry->key.text()) : "");
  }
  for (SubjectScan scan = SubjectScan::under(txn.state(), scope); const auto entry = scan.next();) {
    if (!takes_mode_from(txn.state(), entry->key, scope)) continue;
    if (!txn.may(Right::remove, entry->key) || !txn.may(Right::read, entry->key)) {
      return txn.denied(
          "operation Read or Delete on soft-deleted subjects that IMPORT would purge");
    }
    txn.audit({"purge", std::string(entry->key.text())});
    erase_annotation(txn, {entry->key, whole_subject});
    for (const auto& [key, version] : txn.state().versions_of(&entry->value)) {
      const VersionName name{entry->key, version.number};
      TENET_TRY(require_unreferenced(txn.state(), name, Deleted::shown));
      erase_version(txn, name);
    }
  }
  return {};
}

}  // namespace

Config effective_config(const Transaction& txn, const SubjectName& scope) {
  Config config;
  bool own = true;
  for (const std::string_view name : chain_of(scope)) {
    const auto* found = txn.state().configs.find(name);
    if (found != nullptr && own) config = **found;
    if (found != nullptr && !own) config.inherit(**found);
    own = false;
  }
  if (!config.level) config.level = txn.rules().default_level;
  return config;
}

Mode effective_mode(const State& state, const SubjectName& scope) {
  for (const std::string_view name : chain_of(scope)) {
    if (const Mode* mode = state.modes.find(name)) return *mode;
  }
  return Mode::read_write;
}

Result<Config> own_config(const Transaction& txn, const SubjectName& scope) {
  const auto* stored = txn.state().configs.find(scope);
  if (stored == nullptr && !is_top_level(scope)) {
    return fail(Code::config_not_found,
                "Subject '{}' does not have subject-level compatibility configured", scope.text());
  }
  if (stored == nullptr) return Config{.level = txn.rules().default_level};
  Config config = **stored;
  config.level = effective_config(txn, scope).level;
  return config;
}

Result<Mode> own_mode(const State& state, const SubjectName& scope) {
  if (const Mode* mode = state.modes.find(scope)) return *mode;
  if (is_top_level(scope)) return Mode::read_write;
  return fail(Code::mode_not_found, "Subject '{}' does not have subject-level mode configured",
              scope.text());
}

SubjectName follow_alias(const State& state, SubjectName name) {
  const auto* config = name.is_context() ? nullptr : state.configs.find(name);
  if (config == nullptr || (*config)->alias.value_or("").empty()) return name;
  return {name, *(*config)->alias};
}

Status require_writable(const State& state, const SubjectName& scope) {
  const Mode mode = effective_mode(state, scope);
  if (mode != Mode::read_only && mode != Mode::read_only_override) return {};
  if (scope.is_context()) {
    return fail(Code::not_permitted, "Context {} is in read-only mode", scope.context_label());
  }
  return fail(Code::not_permitted, "Subject {} is in read-only mode", scope.text());
}

Result<Config> update_config(Transaction& txn, const SubjectName& scope,
                             const api::ConfigUpdate& update) {
  TENET_TRY(txn.require_configuring(scope));
  TENET_TRY(scope.validate_as_scope());
  TENET_TRY(require_writable(txn.state(), scope));
  const auto* stored = txn.state().configs.find(scope);
  Config config = update.applied_to(stored != nullptr ? **stored : Config());
  // An empty string is not stored, so it must mean the same before and after a restart.
  for (auto* text : {&config.alias, &config.alias_for_deks, &config.group}) {
    if (*text == "") text->reset();
  }
  TENET_TRY(txn.admit_metadata(api::to_json(config).size()));
  put_config(txn, scope, config);
  return config;
}

Result<Config> delete_config(Transaction& txn, const SubjectName& scope) {
  TENET_TRY(txn.require_configuring(scope));
  Result<Config> previous = own_config(txn, scope);
  if (!previous) return errors::subject_not_found(scope);
  TENET_TRY(require_writable(txn.state(), scope));
  put_config(txn, scope, std::nullopt);
  return previous;
}

Result<std::optional<Mode>> delete_mode(Transaction& txn, const SubjectName& scope, Reach reach) {
  TENET_TRY(txn.require_configuring(scope));
  const Result<Mode> previous = own_mode(txn.state(), scope);
  if (!previous && reach == Reach::scope_only) return errors::subject_not_found(scope);
  TENET_TRY(require_unlocked(txn));
  const bool with_subjects = reach == Reach::with_subjects && scope.is_context();
  for (const auto& [name, mode] : starting_with(txn.state().modes, scope.text())) {
    if (name == scope || (with_subjects && name.prefix() == scope.text())) {
      if (!txn.require_configuring(name)) {
        return txn.denied("operation AlterConfigs on a subject whose mode this would delete");
      }
      put_mode(txn, name, std::nullopt);
    }
    if (!with_subjects) break;
  }
  return previous ? std::optional(*previous) : std::nullopt;
}

Status set_mode(Transaction& txn, const SubjectName& scope, ModeChange change) {
  TENET_TRY(txn.require_configuring(scope));
  TENET_TRY(scope.validate_as_scope());
  if (change.mode == Mode::forward && scope != SubjectName::global()) {
    return fail(Code::invalid_mode, "The mode FORWARD can be set only on :.__GLOBAL:");
  }
  TENET_TRY(require_unlocked(txn));
  if (change.mode == Mode::import && !change.force &&
      effective_mode(txn.state(), scope) != Mode::import) {
    TENET_TRY(clear_for_import(txn, scope));
  }
  put_mode(txn, scope, change.mode);
  return {};
}

}  // namespace tenet::registry
