#include "registry/associate.h"

#include "registry/compatibility.h"
#include "registry/configure.h"
#include "registry/errors.h"
#include "registry/register.h"

namespace tenet::registry {
namespace {

using api::AssociationChange;
using api::invalid_association;
using api::Lifecycle;
using api::Operation;

// The subject that belongs to the resource by its very name.
std::string own_subject(const api::Resource& resource, const AssociationChange& change) {
  return fmt::format(":.{}:{}-{}", resource.name_space, resource.name, change.association_type);
}

// An association's settings once the defaults are filled in.
struct AssociationTerms {
  std::string subject;
  Lifecycle lifecycle = Lifecycle::weak;
  bool frozen = false;

  static AssociationTerms of(const api::Association& stored) {
    return {stored.subject, stored.lifecycle, stored.frozen};
  }
  bool operator==(const AssociationTerms&) const = default;
};

Status require_fit_for_lifecycle(const AssociationChange& change,
                                 std::optional<Lifecycle> lifecycle) {
  if (lifecycle != Lifecycle::weak) return {};
  if (change.schema) return invalid_association("lifecycle", "cannot be WEAK with a schema");
  if (change.frozen == true) return invalid_association("frozen", "a WEAK one cannot be frozen");
  return {};
}

// A schema makes a new association strong; and frozen, unless it comes by upsert.
Result<AssociationTerms> new_terms(const api::Resource& resource, const AssociationChange& change,
                                   Operation operation) {
  const bool frozen_by_schema = change.schema && operation == Operation::create;
  AssociationTerms terms{
      change.subject.value_or(own_subject(resource, change)),
      change.lifecycle.value_or(change.schema ? Lifecycle::strong : Lifecycle::weak),
      change.frozen.value_or(frozen_by_schema)};
  if (change.schema && terms.frozen != frozen_by_schema) {
    return invalid_association("frozen", "with a schema, it is true on create and false on upsert");
  }
  if (terms.lifecycle == Lifecycle::weak && !change.subject) {
    return invalid_association("subject", "must be provided for WEAK associations");
  }
  return terms;
}

Status require_coherent(const api::Resource& resource, const AssociationChange& change,
                        const AssociationTerms& terms) {
  TENET_TRY(require_fit_for_lifecycle(change, terms.lifecycle));
  const std::string own = own_subject(resource, change);
  if (terms.frozen && terms.subject != own) {
    return invalid_association("subject", fmt::format("a frozen association must use '{}'", own));
  }
  if (terms.lifecycle == Lifecycle::weak && terms.subject == own) {
    return invalid_association("subject", fmt::format("a WEAK association cannot use '{}'", own));
  }
  return {};
}

// One change, in steps. A request takes each step for all its changes before the next, as
// Confluent does, since that decides which error is given.
class Associating {
 public:
  Associating(Transaction& txn, const api::Resource& resource, const AssociationChange& change,
              const AssociateOptions& options)
      : txn_(txn), resource_(resource), change_(change), options_(options) {}

  Status name_subject() {
    if (!change_.subject && !creating()) return {};
    const SubjectName given(options_.context,
                            change_.subject.value_or(own_subject(resource_, change_)));
    TENET_TRY(txn_.require(Right::alter, given));
    named_ = follow_alias(txn_.state(), given);
    TENET_TRY(require_rights(*named_));
    return require_writable(txn_.state(), *named_);
  }

  Status agree_terms() {
    existing_ = find_existing();
    if (existing_ != nullptr) TENET_TRY(require_rights(SubjectName(existing_->subject)));
    if (existing_ != nullptr && !creating()) {
      terms_ = {existing_->subject, change_.lifecycle.value_or(existing_->lifecycle),
                change_.frozen.value_or(existing_->frozen)};
    } else {
      TENET_ASSIGN(terms_, new_terms(resource_, change_, options_.operation));
    }
    if (named_) terms_.subject = named_->text();
    subject_ = SubjectName(terms_.subject);
    TENET_TRY(require_rights(subject_));
    const bool frozen = existing_ != nullptr ? existing_->frozen : terms_.frozen;
    TENET_TRY(require_coherent(resource_, change_, {terms_.subject, terms_.lifecycle, frozen}));
    if (existing_ == nullptr) return terms_.frozen ? require_fresh_subject() : Status();
    return creating() ? require_repeat() : require_only_lifecycle_changes();
  }

  Status link_subject() {
    if (!registers() && latest() == nullptr) {
      return fail(Code::no_live_version, "No active (non-deleted) version exists for subject '{}'",
                  excerpt(terms_.subject));
    }
    TENET_TRY(require_no_rival());
    outcome_.association = existing_;
    outcome_.changed = existing_ == nullptr || AssociationTerms::of(*existing_) != terms_;
    if (!outcome_.changed) return {};
    // It redirects every serializer of the topic.
    if (!txn_.may(Right::write, api::ResourceType::topic, resource_.name)) {
      return txn_.denied(fmt::format("operation Write on the topic '{}'", excerpt(resource_.name)));
    }
    TENET_TRY(require_writable(txn_.state(), subject_));
    outcome_.association = updated();
    put_association(txn_, {outcome_.association});
    txn_.advance();
    return {};
  }

  Status register_its_schema() {
    if (!change_.schema) return {};
    // Unlike a plain registration, this checks even a schema that the subject already holds.
    TENET_ASSIGN(
        const Reasons reasons,
        test_compatibility(txn_, {subject_, change_.schema->content, {}, change_.normalize}));
    if (!reasons.empty()) return incompatible(subject_, reasons);
    if (!registers()) return {};
    TENET_ASSIGN(outcome_.schema, register_schema(txn_, subject_, *change_.schema,
                                                  {.normalize = change_.normalize}));
    txn_.advance();
    return {};
  }

  [[nodiscard]] const AssociateOutcome& outcome() const { return outcome_; }

 private:
  // The request need not have named the subject, so the refusal does not.
  [[nodiscard]] Status require_rights(const SubjectName& subject) const {
    if (txn_.may(Right::read, subject) && txn_.may(Right::alter, subject)) return {};
    return txn_.denied("operation Read or Alter on the subject of this association");
  }

  [[nodiscard]] bool creating() const { return options_.operation == Operation::create; }
  [[nodiscard]] bool importing() const {
    return effective_mode(txn_.state(), subject_) == api::Mode::import;
  }
  // An import brings its versions separately, with their IDs.
  [[nodiscard]] bool registers() const { return change_.schema && !importing(); }
  [[nodiscard]] const Version* latest() const {
    return select_version(txn_.state(), subject_, latest_version, Deleted::hidden);
  }

  // A dry run of a creation may lack the ID. Of the topics that had its name, it means the last.
  [[nodiscard]] SharedAssociation find_existing() const {
    if (resource_.id.empty() && !creating()) return nullptr;
    const AssociationIndex& index = txn_.state().associations;
    const auto candidates = resource_.id.empty()
                                ? index.of_resource_name(resource_.name_space, resource_.name)
                                : index.of_resource_id(resource_.id);
    SharedAssociation newest;
    for (const auto& [key, unused] : candidates) {
      const api::Association& stored = *key.association;
      // Here `-` is a name like any other, and it sorts first.
      if (resource_.id.empty() && stored.name != resource_.name) break;
      if (stored.type != resource_.type) continue;
      if (stored.association_type != change_.association_type) continue;
      if (newest == nullptr || stored.updated_ms > newest->updated_ms) newest = key.association;
    }
    return newest;
  }

  Result<bool> subject_holds_schema() {
    if (!change_.schema) return false;
    const Result<Match> found =
        look_up(txn_, {subject_, change_.schema->content, change_.normalize});
    if (found) return true;
    const Code code = found.error().code;
    if (code == Code::schema_not_found || code == Code::subject_not_found) return false;
    return Failure(found.error());
  }

  // A frozen association starts its subject, though a retry may find that first version there.
  Status require_fresh_subject() {
    if (importing()) return {};
    if (creating() && !change_.schema) {
      return invalid_association("schema", "must be provided to create a frozen association");
    }
    if (latest() == nullptr) return {};
    TENET_ASSIGN(const bool retry, latest()->number == 1 ? subject_holds_schema() : false);
    if (retry) return {};
    return invalid_association("frozen", "cannot be true when the subject has other schemas");
  }

  Status require_repeat() {
    if (AssociationTerms::of(*existing_) == terms_) {
      TENET_ASSIGN(const bool same, change_.schema ? subject_holds_schema() : true);
      if (same) return {};
    }
    return fail(Code::resource_already_associated,
                "An association of type '{}' already exists for resource '{}'",
                existing_->association_type, existing_->name);
  }

  [[nodiscard]] Status require_only_lifecycle_changes() const {
    if (terms_.subject != existing_->subject) {
      return invalid_association(
          "subject", fmt::format("cannot be changed from '{}'", excerpt(existing_->subject)));
    }
    if (terms_.frozen != existing_->frozen)
      return invalid_association("frozen", "cannot be changed");
    return {};
  }

  // A strong association is its subject's only one, so the first rival speaks for them all.
  [[nodiscard]] Status require_no_rival() const {
    for (const auto& [key, unused] : txn_.state().associations.of_subject(terms_.subject)) {
      if (key.association == existing_) continue;
      if (terms_.lifecycle == Lifecycle::strong) return errors::subject_has_association(subject_);
      if (key.association->lifecycle == Lifecycle::weak) break;
      return fail(Code::subject_has_strong_association,
                  "A strong association already exists for subject '{}'", terms_.subject);
    }
    return {};
  }

  [[nodiscard]] SharedAssociation updated() const {
    api::Association made = existing_ != nullptr
                                ? *existing_
                                : api::Association{resource_, terms_.subject, Guid::random().text(),
                                                   change_.association_type};
    made.lifecycle = terms_.lifecycle;
    made.frozen = terms_.frozen;
    made.updated_ms = txn_.now().time_since_epoch().count();
    // A topic made again under a new ID takes over the association, with its creation time.
    const SharedAssociation replaced = txn_.state().associations.find(made);
    made.created_ms = replaced != nullptr ? replaced->created_ms : made.updated_ms;
    return std::make_shared<const api::Association>(std::move(made));
  }

  Transaction& txn_;
  const api::Resource& resource_;
  const AssociationChange& change_;
  const AssociateOptions& options_;

  std::optional<SubjectName> named_;
  SharedAssociation existing_;
  AssociationTerms terms_;
  SubjectName subject_;
  AssociateOutcome outcome_;
};

}  // namespace

void put_association(Transaction& txn, const PutAssociation& record) {
  const api::Association& association = *record.association;
  api::AuditEntry entry{.action = "association",
                        .subject = association.subject,
                        .target = fmt::format("{} {} ({})", association.type, association.name,
                                              association.association_type)};
  (record.exists ? entry.new_value : entry.old_value) = api::name_of(association.lifecycle);
  txn.add(record);
  txn.audit(std::move(entry));
}

Status validate_change(const api::Resource& resource, const AssociationChange& change,
                       Operation operation) {
  if (change.subject && SubjectName(*change.subject).text().empty()) {
    return invalid_association("subject", "must not be empty");
  }
  if (const Status valid = SubjectName(change.subject.value_or("")).validate_as_scope(); !valid) {
    return invalid_association("subject", valid.error().message);
  }
  if (operation != Operation::create) return require_fit_for_lifecycle(change, change.lifecycle);
  TENET_ASSIGN(const AssociationTerms terms, new_terms(resource, change, operation));
  return require_coherent(resource, change, terms);
}

Result<std::vector<AssociateOutcome>> associate(Transaction& txn, const api::Resource& resource,
                                                std::span<const AssociationChange> changes,
                                                const AssociateOptions& options) {
  std::vector<Associating> work;
  std::set<std::string_view> types;
  for (const AssociationChange& change : changes) {
    TENET_TRY(work.emplace_back(txn, resource, change, options).name_subject());
    if (types.insert(change.association_type).second) continue;
    return invalid_association("associationType",
                               fmt::format("'{}' is given twice", change.association_type));
  }
  for (const auto step :
       {&Associating::agree_terms, &Associating::link_subject, &Associating::register_its_schema}) {
    for (Associating& one : work) TENET_TRY((one.*step)());
  }
  std::vector<AssociateOutcome> outcomes;
  outcomes.reserve(work.size());
  for (const Associating& one : work) outcomes.push_back(one.outcome());
  return outcomes;
}

}  // namespace tenet::registry
