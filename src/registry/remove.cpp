#include "registry/remove.h"

#include <ranges>

#include "registry/configure.h"
#include "registry/errors.h"
#include "registry/listing.h"

namespace tenet::registry {
namespace {

// A soft-deleted referrer is still served by ID, so its target may not go for good.
Deleted blocking_referrers(Removal removal) {
  return removal == Removal::soft ? Deleted::hidden : Deleted::shown;
}

Status require_unassociated(const State& state, const SubjectName& name) {
  if (state.associations.of_subject(name.text()).empty()) return {};
  return errors::subject_has_association(name);
}

const char* action_of(Removal removal) { return removal == Removal::soft ? "delete" : "purge"; }

void forget_settings(Transaction& txn, const SubjectName& name) {
  erase_annotation(txn, {name, whole_subject});
  // A subject with an empty name shares its scope with the whole context.
  if (name.is_context()) return;
  if (txn.state().modes.find(name) != nullptr) txn.add(PutMode{name, std::nullopt});
  if (txn.state().configs.find(name) != nullptr) txn.add(PutConfig{name, std::nullopt});
}

}  // namespace

void erase_annotation(Transaction& txn, const VersionName& name) {
  if (txn.state().annotations.find(name) != nullptr) txn.add(PutAnnotation{name});
}

void erase_version(Transaction& txn, const VersionName& name) {
  txn.add(EraseVersion{name});
  erase_annotation(txn, name);
}

Status require_unreferenced(const State& state, const VersionName& target, Deleted referrers,
                            const SubjectName* except) {
  for (const auto& [referrer, unused] : state.referrers_of(target)) {
    for (const auto& [holder, registered] : state.holders_of(referrer.schema)) {
      if (holder.deleted && referrers == Deleted::hidden) break;
      if (except != nullptr && holder.version.subject == *except) continue;
      return fail(Code::reference_exists,
                  "One or more references exist to version {} of subject '{}'; its `referencedby` "
                  "lists them",
                  target.number, target.subject.text());
    }
  }
  return {};
}

Result<int32_t> delete_version(Transaction& txn, const VersionName& name, Removal removal) {
  TENET_TRY(txn.require(Right::remove, name.subject));
  const State& state = txn.state();
  const Subject* subject = state.subjects.find(name.subject);
  if (subject == nullptr) return errors::subject_not_found(name.subject);
  const Version* version = select_version(state, name.subject, name.number, Deleted::shown);
  if (version == nullptr) return errors::version_not_found(name.number);
  if (removal == Removal::soft && version->deleted) {
    return fail(
        Code::version_soft_deleted,
        "Subject '{}' Version {} was soft deleted. Set permanent=true to delete permanently",
        name.subject.text(), version->number);
  }
  TENET_TRY(require_writable(state, name.subject));
  if (removal != Removal::soft || subject->live_versions == 1) {
    TENET_TRY(require_unassociated(state, name.subject));
  }
  const VersionName target{name.subject, version->number};
  TENET_TRY(require_unreferenced(state, target, blocking_referrers(removal)));

  txn.audit(
      {action_of(removal), std::string(name.subject.text()), target.number, version->schema->id()});
  if (removal == Removal::soft) {
    txn.add(PutVersion{name.subject, {version->schema, version->registered, target.number, true}});
    return target.number;
  }
  if (removal == Removal::permanent && !version->deleted) {
    return fail(Code::version_not_soft_deleted,
                "Subject '{}' Version {} was not deleted first before being permanently deleted",
                name.subject.text(), target.number);
  }
  erase_version(txn, target);
  if (subject->versions == 1) forget_settings(txn, name.subject);
  return target.number;
}

Result<std::vector<int32_t>> delete_subject(Transaction& txn, const SubjectName& name,
                                            Removal removal) {
  TENET_TRY(txn.require(Right::remove, name));
  const State& state = txn.state();
  const Subject* subject = state.subjects.find(name);
  if (subject == nullptr) return errors::subject_not_found(name);
  if (removal == Removal::soft && subject->live_versions == 0) {
    return fail(Code::subject_soft_deleted,
                "Subject '{}' was soft deleted. Set permanent=true to delete permanently",
                name.text());
  }
  TENET_TRY(require_writable(state, name));
  TENET_TRY(require_unassociated(state, name));

  std::vector<int32_t> numbers;
  for (const auto& [key, version] : state.versions_of(subject)) {
    if (removal == Removal::soft && version.deleted) continue;
    TENET_TRY(require_unreferenced(state, {name, key.number}, blocking_referrers(removal), &name));
    if (removal == Removal::permanent && !version.deleted) {
      return fail(Code::subject_not_soft_deleted,
                  "Subject '{}' was not deleted first before being permanently deleted",
                  name.text());
    }
    numbers.push_back(key.number);
  }
  if (removal == Removal::soft) {
    txn.add(DeleteSubject{{name, numbers.back()}});
  } else {
    for (const int32_t number : std::views::reverse(numbers)) erase_version(txn, {name, number});
    forget_settings(txn, name);
  }
  txn.audit({action_of(removal), std::string(name.text())});
  return numbers;
}

Status delete_context(Transaction& txn, const SubjectName& context) {
  TENET_TRY(txn.require_configuring(context));
  if (SubjectScan(txn.state(), context.text()).next()) {
    return fail(Code::context_not_empty,
                "The specified context '{}' is not empty; soft-deleted subjects count too",
                context.context_label());
  }
  if (txn.state().contexts.find(context) == nullptr) return {};
  txn.add(PutContext{context, false});
  txn.audit({.action = "context", .subject = std::string(context.text()), .new_value = "deleted"});
  return {};
}

}  // namespace tenet::registry
