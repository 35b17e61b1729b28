#include "registry/issue_id.h"

#include "registry/lookup.h"

namespace tenet::registry {
namespace {

Failure taken(const SchemaKey& key, std::string_view why) {
  return fail(Code::not_permitted,
              "Overwrite new schema with id {} in context {} is not permitted: {}", key.id,
              key.context.context_label(), why);
}

// Null if the context has no schema with the candidate's GUID.
Result<Ref<Schema>> with_same_guid(Transaction& txn, const SubjectName& subject,
                                   const Candidate& candidate) {
  const auto keys = txn.state().with_guid(candidate.outline.guid, subject).reversed();
  if (keys.empty()) return Ref<Schema>();
  const Ref<Schema>& schema = *txn.state().schemas.find((*keys).key.schema);
  TENET_ASSIGN(const bool identical, is_identical(txn.facts(), candidate, *schema));
  // Consumers that read the GUID from a header could not tell the two apart.
  if (!identical) return taken(schema->key(), "it has the same GUID but other content");
  return schema;
}

Outline linked_outline(const State& state, const SubjectName& subject, const Candidate& candidate) {
  Outline outline = candidate.outline;
  for (const Reference& reference : candidate.body->attributes().references) {
    const Version* target =
        select_version(state, {subject, reference.subject}, reference.version, Deleted::shown);
    TENET_ASSERT(target != nullptr);
    outline.meaning = meaning_with(outline.meaning, target->schema->outline().meaning);
  }
  return outline;
}

// Keys that share the context's one string compare without reading it.
SubjectName shared_context(const State& state, const SubjectName& subject) {
  const auto known = state.contexts.matching(
      [&](const SubjectName& context) { return context <=> subject.prefix(); });
  return known.empty() ? subject.context() : (*known).key;
}

}  // namespace

Result<Ref<Schema>> schema_for(Transaction& txn, const SubjectName& subject,
                               const Candidate& candidate, std::optional<int32_t> imported_id) {
  const State& state = txn.state();
  TENET_ASSIGN(Ref<Schema> known, with_same_guid(txn, subject, candidate));
  if (known != nullptr && !imported_id) return known;

  const Outline outline = linked_outline(state, subject, candidate);
  SchemaKey key{shared_context(state, subject), imported_id.value_or(0)};
  if (!imported_id) {
    const int32_t highest = state.highest_id(key.context);
    if (highest == highest_number) {
      return fail(Code::not_permitted, "Context {} has issued its last ID",
                  key.context.context_label());
    }
    key.id = highest + 1;
  } else if (const Ref<Schema>* issued = state.schemas.find(key)) {
    if ((*issued)->outline().guid != outline.guid ||
        (*issued)->outline().meaning != outline.meaning) {
      return taken(key,
                   "it was issued for other content, or with other content behind a reference");
    }
    if (!state.holders_of(key).empty()) return *issued;
  }
  // One import could exhaust a context's IDs.
  if (imported_id > state.highest_id(key.context))
    TENET_TRY(txn.require_on_cluster(Right::alter_configs));
  return make_ref<Schema>(std::move(key), outline, candidate.body->attributes().references,
                          candidate.body);
}

}  // namespace tenet::registry
