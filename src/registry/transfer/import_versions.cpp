#include "registry/lifecycle.h"
#include "registry/link.h"
#include "registry/remove.h"
#include "registry/transfer/import_steps.h"

namespace tenet::registry {
namespace {

api::AuditEntry audit_of(std::string action, const VersionName& name, int32_t id) {
  return {std::move(action), std::string(name.subject.text()), name.number, id};
}

std::string other_content(const SchemaKey& key) {
  return describe(key) + " stands for another schema in the target";
}

}  // namespace

Status VersionImport::add(const VersionItem& item, const Outline& outline) {
  const Version* existing = find(item.name);
  if (existing != nullptr && existing->schema->id() != item.id) {
    run_.outcome.conflicts.push_back(fmt::format("{} has ID {} in the target, not {}",
                                                 describe(item.name), existing->schema->id(),
                                                 item.id));
    return {};
  }
  TENET_ASSIGN(Content content, findable_content(item, outline));
  const Ref<Schema> schema = schema_for(item, std::move(content));
  existing = find(item.name);  // The transaction may have advanced.
  if (schema == nullptr) {
    run_.outcome.conflicts.push_back(
        fmt::format("{} ({})", other_content(item.key()), describe(item.name)));
  } else if (existing == nullptr) {
    const Timestamp given{std::chrono::milliseconds(item.registered_ms)};
    const Timestamp registered = item.registered_ms > 0 ? given : txn_.now();
    put(item.name.subject, {schema, registered, item.name.number, item.deleted}, "import");
    ++run_.outcome.versions;
  } else if (existing->deleted != item.deleted &&
             run_.settle_difference(fmt::format("{} is {} in the target", describe(item.name),
                                                existing->deleted ? "deleted" : "not deleted"))) {
    put(item.name.subject, {schema, existing->registered, item.name.number, item.deleted},
        item.deleted ? "delete" : "restore");
  }
  return {};
}

// A registry that gives no GUIDs may print schemas its own way. Where that is so far from the
// canonical text that a producer's lookup would miss it, the canonical text is stored instead.
Result<VersionImport::Content> VersionImport::findable_content(const VersionItem& item,
                                                               const Outline& outline) {
  Content given{item.body, outline};
  if (item.guid) return given;
  const api::Attributes& attributes = item.body->attributes();
  if (!attributes.references.empty()) settle();
  const Result<Submission> parsed =
      submit(txn_, item.name.subject, attributes, item.body->text(), {});
  if (!parsed && parsed.error().code == Code::need_facts) return Failure(parsed.error());
  if (!parsed || parsed->candidate->outline.shape == outline.shape) return given;
  return Content{parsed->candidate->body, parsed->candidate->outline};
}

Ref<Schema> VersionImport::schema_for(const VersionItem& item, Content content) {
  // A target is missing if the source has lost it, or if only an earlier dry run has seen it.
  bool has_all_targets = true;
  for (const VersionName& name : item.targets()) {
    const Version* target = find(name);
    has_all_targets &= target != nullptr;
    if (target == nullptr) continue;
    content.outline.meaning =
        meaning_with(content.outline.meaning, target->schema->outline().meaning);
  }
  SchemaKey key = item.key();
  const auto added = new_schemas_.find(key);
  const Ref<Schema>* known =
      added != new_schemas_.end() ? &added->second : txn_.state().schemas.find(key);
  if (known != nullptr) {
    const Outline& ours = (*known)->outline();
    if (ours.guid != content.outline.guid || ours.format != content.outline.format ||
        (has_all_targets && ours.meaning != content.outline.meaning)) {
      return nullptr;
    }
    if (added != new_schemas_.end() || !txn_.state().holders_of(key).empty()) return *known;
  }
  return make_ref<Schema>(std::move(key), content.outline, content.body->attributes().references,
                          content.body);
}

void VersionImport::put(const SubjectName& subject, const Version& version, std::string action) {
  const SchemaKey& key = version.schema->key();
  if (subject.is_qualified() && txn_.state().contexts.find(key.context) == nullptr &&
      new_contexts_.insert(key.context).second) {
    txn_.add(PutContext{key.context});
  }
  const VersionName name{subject, version.number};
  api::AuditEntry audit = audit_of(std::move(action), name, key.id);
  if (version.deleted && audit.action == "import") audit.new_value = "deleted";
  run_.change(PutVersion{subject, version}, std::move(audit));
  new_versions_.insert_or_assign(name, version);
  new_schemas_.emplace(key, version.schema);
}

void VersionImport::keep(const KeepOutline& purged) {
  const Ref<Schema>* known = txn_.state().schemas.find(purged.key);
  if (known == nullptr) return run_.change(purged);
  const Outline& ours = (*known)->outline();
  if (ours.guid != purged.outline.guid || ours.meaning != purged.outline.meaning) {
    run_.outcome.conflicts.push_back(other_content(purged.key));
  }
}

void VersionImport::erase(const EraseItem& item) {
  settle();
  const State& state = txn_.state();
  const Version* version = find(item.name);
  if (version == nullptr || version->schema->id() != item.id ||
      !run_.settle_difference(describe(item.name) + " is gone from the source")) {
    return;
  }
  if (!require_unreferenced(state, item.name, Deleted::shown)) {
    run_.outcome.kept.push_back(describe(item.name) +
                                " is gone from the source, but is referred to");
    return;
  }
  run_.change(EraseVersion{item.name}, audit_of("purge", item.name, item.id));
  erase_annotation(txn_, item.name);
  if (state.subjects.find(item.name.subject)->versions == 1) {
    erase_annotation(txn_, {item.name.subject, whole_subject});
  }
  settle();
}

const Version* VersionImport::find(const VersionName& name) const {
  const auto added = new_versions_.find(name);
  if (added != new_versions_.end()) return &added->second;
  return txn_.state().version(txn_.state().subjects.find(name.subject), name.number);
}

void VersionImport::settle() {
  txn_.settle();
  new_versions_.clear();
  new_schemas_.clear();
}

}  // namespace tenet::registry
