#include "registry/lifecycle.h"

#include "base/controls.h"
#include "registry/configure.h"
#include "registry/errors.h"
#include "registry/listing.h"

namespace tenet::registry {
namespace {

using api::Annotation;
using api::SchemaState;

constexpr size_t name_characters = 64;
constexpr size_t comment_bytes = 4096;
constexpr size_t message_bytes = 1024;  // It travels in a header, at up to three times the size.

Status check_name(const State& state, const Found& version, std::string_view name) {
  const auto characters = std::ranges::count_if(name, [](char c) { return (c & 0xC0) != 0x80; });
  if (std::cmp_greater(characters, name_characters) || has_control_character(name) ||
      equals_ignoring_case(name, "latest")) {
    return fail(Code::unprocessable,
                "A version's name must be 1 to {} printable characters, other than 'latest'",
                name_characters);
  }
  const Version* namesake = version.deleted ? nullptr : version_named(state, version.subject, name);
  if (namesake == nullptr || namesake->number == version.number) return {};
  return fail(Code::conflict, "Version {} of subject '{}' is already named '{}'; choose a new name",
              namesake->number, version.subject.text(), name);
}

Status check_length(std::string_view what, const std::string& text, size_t most) {
  if (text.size() <= most) return {};
  return fail(Code::unprocessable, "The {} is too long: the limit is {} bytes", what, most);
}

Result<Annotation> edited(Annotation notes, const api::AnnotationEdit& edit) {
  if (edit.name) notes.name = trim(*edit.name);
  if (edit.comment) notes.comment = *edit.comment;
  // The reason for one state is no reason for the next.
  if (edit.state && std::exchange(notes.state, *edit.state) != *edit.state) notes.message.clear();
  if (edit.message) notes.message = *edit.message;
  if (notes.state == SchemaState::active && !notes.message.empty()) {
    return fail(Code::unprocessable, "A message goes only with the state deprecated or disabled");
  }
  TENET_TRY(check_length("comment", notes.comment, comment_bytes));
  TENET_TRY(check_length("message", notes.message, message_bytes));
  return notes;
}

// Clients fetch a reference by subject and version, so disabling it would break its referrers.
Status require_no_enabled_referrer(const Transaction& txn, const VersionName& target) {
  constexpr size_t most_listed = 20;
  std::string listed;
  size_t shown = 0;
  size_t others = 0;
  for (const Found& referrer : live_referrers(txn.state(), target)) {
    if (standing_of(txn.state(), referrer).is_disabled()) continue;
    if (shown == most_listed || !txn.may(Right::read, referrer.subject)) {
      ++others;
      continue;
    }
    listed += fmt::format("{}'{}' version {}", shown++ == 0 ? "" : ", ",
                          excerpt(referrer.subject.text()), referrer.number);
  }
  if (shown + others == 0) return {};
  if (others > 0) listed += shown == 0 ? "other subjects" : " and others";
  return fail(Code::reference_exists,
              "Version {} of subject '{}' cannot be disabled while it is referenced by {}",
              target.number, target.subject.text(), listed);
}

// After a change of state: no live version that clients may use refers to one that they may not.
Status require_references_intact(const Transaction& txn, const Found& version, SchemaState now) {
  if (now == SchemaState::disabled) {
    return require_no_enabled_referrer(txn, {version.subject, version.number});
  }
  if (version.deleted || standing_of(txn.state(), version).is_disabled()) return {};
  return require_usable_targets(txn, version);
}

bool changes_usability(const Annotation& before, const Annotation& after) {
  return (before.state == SchemaState::disabled) != (after.state == SchemaState::disabled);
}

// `about` names the subject and version.
void store(Transaction& txn, const api::AuditEntry& about, const Annotation& before,
           const Annotation& after) {
  txn.add(PutAnnotation{{SubjectName(about.subject), about.version.value_or(whole_subject)},
                        after.is_blank() ? std::nullopt : std::optional(after)});
  const auto audit = [&](const char* action, const char* target, std::string_view old_value,
                         std::string_view new_value, std::string_view message) {
    txn.audit({action, about.subject, about.version, about.id, target, std::string(old_value),
               std::string(new_value), std::string(message)});
  };
  if (before.name != after.name) audit("annotate", "name", before.name, after.name, "");
  if (before.comment != after.comment) {
    audit("annotate", "comment", before.comment, after.comment, "");
  }
  if (before.state != after.state || before.message != after.message) {
    audit("state", "", api::name_of(before.state), api::name_of(after.state), after.message);
  }
  txn.advance();
}

}  // namespace

const Annotation* annotation_of(const State& state, const Found& version) {
  const auto* found = state.annotations.find({version.subject, version.number});
  if (found == nullptr || Guid::parse((*found)->guid) != version.schema->outline().guid) {
    return nullptr;
  }
  return found->get();
}

const Annotation* annotation_of(const State& state, const SubjectName& subject) {
  const auto* found = state.annotations.find({subject, whole_subject});
  return found != nullptr ? found->get() : nullptr;
}

Standing standing_of(const State& state, const Found& version) {
  Standing standing;
  if (state.annotations.empty()) return standing;
  for (const Annotation* notes :
       {annotation_of(state, version), annotation_of(state, version.subject)}) {
    if (notes != nullptr && notes->state > standing.state)
      standing = {notes->state, notes->message};
  }
  return standing;
}

Failure disabled(const Found& version, const Standing& standing) {
  return fail(Code::not_permitted, "Version {} of subject '{}' is disabled{}{}", version.number,
              version.subject.text(), standing.message.empty() ? "" : ": ", standing.message);
}

const Version* version_named(const State& state, const SubjectName& subject,
                             std::string_view name) {
  if (name.empty()) return nullptr;
  const auto own =
      state.annotations.matching([&](const VersionName& it) { return it.subject <=> subject; });
  for (const auto& [key, notes] : own) {
    if (notes->name != name) continue;
    const Version* version = select_version(state, subject, key.number, Deleted::hidden);
    if (version != nullptr && annotation_of(state, Found::of(subject, *version)) != nullptr) {
      return version;
    }
  }
  return nullptr;
}

Result<Annotation> first_annotation(const State& state, const Found& version,
                                    const api::AnnotationEdit& given) {
  TENET_ASSIGN(Annotation notes, edited({version.schema->outline().guid.text()}, given));
  if (!notes.name.empty()) TENET_TRY(check_name(state, version, notes.name));
  return notes;
}

Status require_unnamed_latest(const Access& access, const SubjectName& subject) {
  const State& state = access.state();
  const Version* latest = state.latest(state.subjects.find(subject));
  const Annotation* previous =
      latest != nullptr ? annotation_of(state, Found::of(subject, *latest)) : nullptr;
  if (previous == nullptr || previous->name.empty()) return {};
  return fail(Code::conflict,
              "The new version needs a new version name, since the latest one is named{}",
              access.may(Right::read, subject) ? " '" + previous->name + "'" : "");
}

Status annotate_version(Transaction& txn, const Found& version, const api::AnnotationEdit& edit) {
  TENET_TRY(txn.require(Right::alter, version.subject));
  const Annotation* stored = annotation_of(txn.state(), version);
  const Annotation before =
      stored != nullptr ? *stored : Annotation{version.schema->outline().guid.text()};
  TENET_ASSIGN(const Annotation after, edited(before, edit));
  if (after == before) return {};
  TENET_TRY(require_writable(txn.state(), version.subject));
  if (after.name != before.name) TENET_TRY(check_name(txn.state(), version, after.name));
  store(txn, {{}, std::string(version.subject.text()), version.number, version.schema->id()},
        before, after);
  return changes_usability(before, after) ? require_references_intact(txn, version, after.state)
                                          : Status();
}

Status annotate_subject(Transaction& txn, const SubjectName& subject,
                        const api::AnnotationEdit& edit) {
  TENET_TRY(txn.require(Right::alter, subject));
  const State& state = txn.state();
  if (!has_subject(state, subject, Deleted::shown)) return errors::subject_not_found(subject);
  if (edit.name || edit.comment) {
    return fail(Code::unprocessable, "A name or a comment belongs to a version, not a subject");
  }
  const Annotation* stored = annotation_of(state, subject);
  const Annotation before = stored != nullptr ? *stored : Annotation();
  TENET_ASSIGN(const Annotation after, edited(before, edit));
  if (after == before) return {};
  TENET_TRY(require_writable(state, subject));
  store(txn, {.subject = std::string(subject.text())}, before, after);
  if (!changes_usability(before, after)) return {};
  for (const auto& [key, version] : state.versions_of(state.subjects.find(subject))) {
    TENET_TRY(require_references_intact(txn, Found::of(subject, version), after.state));
  }
  return {};
}

Status require_usable_targets(const Transaction& txn, const Found& version) {
  for (const VersionName& name : version.schema->targets()) {
    const Version* target = select_version(txn.state(), name.subject, name.number, Deleted::hidden);
    if (target != nullptr &&
        !standing_of(txn.state(), Found::of(name.subject, *target)).is_disabled()) {
      continue;
    }
    const std::string which =
        txn.may(Right::read, name.subject)
            ? fmt::format("version {} of '{}', which is {}", name.number, name.subject.text(),
                          target == nullptr ? "deleted" : "disabled")
            : "a version that clients cannot use";
    return fail(Code::not_permitted, "Version {} of subject '{}' refers to {}", version.number,
                version.subject.text(), which);
  }
  return {};
}

}  // namespace tenet::registry
