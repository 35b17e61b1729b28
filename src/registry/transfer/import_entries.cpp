#include "api/association.h"
#include "registry/transfer/import_steps.h"
#include "registry/users.h"

namespace tenet::registry {
namespace {

template <class Pointer>
std::optional<std::string> json_at(const Pointer* found) {
  if (found == nullptr) return std::nullopt;
  return api::to_json(**found);
}

// The audit trail gives a mode by its bare name.
std::string unquoted(const std::optional<std::string>& json) {
  return json && json->starts_with('"') ? json->substr(1, json->size() - 2) : json.value_or("");
}

std::string describe_scope(const SubjectName& scope) {
  if (scope.is_context()) return "context " + excerpt(scope.context_label());
  return fmt::format("'{}'", excerpt(scope.text()));
}

class EntryImport {
 public:
  explicit EntryImport(ImportRun& run) : run_(run), txn_(run.txn) {}

  Status operator()(const PutConfig& put) {
    set(put, json_at(txn_.state().configs.find(put.scope)), put.scope, "config");
    return {};
  }

  Status operator()(const PutMode& put) {
    const api::Mode* mode = txn_.state().modes.find(put.scope);
    set(put, mode != nullptr ? std::optional(api::to_json(*mode)) : std::nullopt, put.scope,
        "mode");
    return {};
  }

  Status operator()(const PutAnnotation& put) {
    const VersionName& name = put.name;
    const std::optional<std::string> present = json_at(txn_.state().annotations.find(name));
    if (name.number == whole_subject) {
      set(put, present, name.subject, "state");
    } else {
      set(put, present, name.subject, "annotate", "the name, comment or state of " + describe(name),
          name.number);
    }
    return {};
  }

  Status operator()(const PutContext& put) {
    if (!put.context.is_context() || !put.context.is_qualified()) {
      return fail(Code::unprocessable, "'{}' is not a context", excerpt(put.context.text()));
    }
    if (put.exists && txn_.state().contexts.find(put.context) == nullptr) run_.change(put);
    return {};
  }

  Status operator()(const PutAssociation& put) {
    txn_.settle();
    const AssociationIndex& index = txn_.state().associations;
    const api::Association& given = *put.association;
    const std::string what = fmt::format("the {} association of '{}'",
                                         excerpt(given.association_type), excerpt(given.name));
    for (const auto& [key, unused] : index.of_resource_id(given.id)) {
      const api::Association& other = *key.association;
      if (!put.exists || other.association_type != given.association_type ||
          other.identity() == given.identity()) {
        continue;
      }
      if (!run_.settle_difference(what + " has another subject in the target")) return {};
      run_.change(PutAssociation{key.association, false});
    }
    const SharedAssociation same = index.find(given);
    set(put, json_at(same ? &same : nullptr), SubjectName(given.subject), "association", what);
    return {};
  }

  // A user who is here keeps their password, so whoever is importing can still sign in.
  Status operator()(const PutUser& put) {
    if (!put.user || put.user->name != put.name) {
      return fail(Code::unprocessable, "The entry of user '{}' is not that user's",
                  excerpt(put.name));
    }
    const auto* known = txn_.state().users.find(put.name);
    if (known == nullptr) {
      if (may_bring_back(fmt::format("user '{}'", excerpt(put.name)))) {
        run_.change(put, creation_of(*put.user));
      }
    } else if (**known != *put.user) {
      run_.outcome.kept.push_back(fmt::format("user '{}' exists in the target", excerpt(put.name)));
    }
    return {};
  }

  // A user's Kafka cluster comes before the user, and counts only if that user will be taken.
  Status operator()(const PutExtra& put) {
    if (put.kind != broker_kind) return operator()<PutExtra>(put);
    const std::string* noted = txn_.state().extra(broker_kind, put.name);
    const bool is_news = put.json && (noted == nullptr || *noted != *put.json);
    const bool takes_user = !run_.is_own_export && txn_.state().users.find(put.name) == nullptr;
    if (is_news && takes_user) run_.change(put);
    return {};
  }

  Status operator()(const PutRule& put) {
    if (!put.exists || txn_.state().rules.contains(put.rule)) return {};
    api::AuditEntry audit = creation_of(put.rule);
    if (!may_bring_back(
            fmt::format("the rule '{}' of {}", excerpt(audit.new_value), excerpt(audit.target)))) {
      return {};
    }
    State with_rule = txn_.state();
    with_rule.rules.put(put.rule);
    if (Access(with_rule, txn_.caller()).may_administer()) {
      run_.change(put, std::move(audit));
    } else {
      run_.outcome.kept.push_back("a rule would lock you out, and is left out: " +
                                  api::to_json(put.rule));
    }
    return {};
  }

  // No item is read as one of the other records.
  template <class Other>
  Status operator()(const Other& /*record*/) {
    return fail(Code::unprocessable, "An entry of this kind cannot be imported");
  }

 private:
  // Undoing a deletion of schemas must not give back access that was taken away since.
  bool may_bring_back(const std::string& what) {
    return !run_.is_own_export || run_.settle_difference(what + " is no longer in the target");
  }

  template <class Put>
  void set(const Put& put, const std::optional<std::string>& present, const SubjectName& scope,
           std::string action, std::string_view what = {}, std::optional<int32_t> version = {}) {
    const std::optional<std::string> wanted = entry_of(put).json;
    if (present == wanted) return;
    if (present) {
      const std::string named = what.empty()
                                    ? fmt::format("the {} of {}", action, describe_scope(scope))
                                    : std::string(what);
      if (!run_.settle_difference(fmt::format("{} is {} in the target", named, excerpt(*present))))
        return;
    }
    run_.change(put, {.action = std::move(action),
                      .subject = std::string(scope.text()),
                      .version = version,
                      .old_value = unquoted(present),
                      .new_value = unquoted(wanted)});
  }

  ImportRun& run_;
  Transaction& txn_;
};

}  // namespace

Status import_entry(ImportRun& run, const Entry& entry) {
  const Result<Record> record = record_of(entry);
  if (record) return std::visit(EntryImport(run), *record);
  return fail(Code::unprocessable, "Cannot import the {} '{}': {}", entry.kind, excerpt(entry.name),
              record.error().message);
}

}  // namespace tenet::registry
