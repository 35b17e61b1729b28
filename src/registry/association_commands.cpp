#include "registry/association_commands.h"

#include "registry/configure.h"
#include "registry/remove.h"

namespace tenet::registry {
namespace {

using api::Association;
using api::AssociationChange;
using api::Operation;

std::vector<SharedAssociation> of_resource_id(const Access& access, std::string_view id,
                                              const api::AssociationFilter& filter) {
  std::vector<SharedAssociation> found;
  if (id.empty()) return found;
  for (const auto& [key, unused] : access.state().associations.of_resource_id(id)) {
    if (!access.may(Right::read, SubjectName(key.association->subject))) continue;
    if (filter.passes(*key.association)) found.push_back(key.association);
  }
  return found;
}

// A reply describes one resource.
Status add_to(ResourceAssociations& result, Associated item) {
  const api::Resource& stored = *item.association;
  if (stored != result.resource) {
    return api::invalid_association(
        "resourceId", fmt::format("the request also matches another resource: '{}' in namespace "
                                  "'{}', with the ID '{}'",
                                  stored.name, stored.name_space, excerpt(stored.id)));
  }
  result.associations.push_back(std::move(item));
  return {};
}

Status require_deletable(const State& state, const Association& association, Cascade cascade) {
  TENET_TRY(require_writable(state, SubjectName(association.subject)));
  if (!association.frozen || cascade == Cascade::yes) return {};
  return fail(Code::association_frozen,
              "The association of type '{}' is frozen for subject '{}'; cascadeLifecycle=true "
              "deletes both",
              association.association_type, association.subject);
}

Status purge_subject(Transaction& txn, const SubjectName& subject) {
  // In an import, the subject's deletion arrives separately.
  if (effective_mode(txn.state(), subject) == api::Mode::import) return {};
  if (!has_subject(txn.state(), subject, Deleted::shown)) return {};
  TENET_TRY(delete_subject(txn, subject, Removal::outright));
  txn.advance();
  return {};
}

// Returns the version that the operation registered, if any.
Result<std::optional<Match>> run_operation(Transaction& txn, const api::Resource& resource,
                                           const AssociationChange& change,
                                           const SubjectName& context) {
  if (change.operation == Operation::remove) {
    TENET_TRY(delete_associations(txn, resource.id, {resource.type, {change.association_type}},
                                  change.cascade ? Cascade::yes : Cascade::no));
    return std::nullopt;
  }
  TENET_ASSIGN(const auto outcomes,
               associate(txn, resource, {&change, 1}, {change.operation, context}));
  return outcomes.front().changed ? outcomes.front().schema : std::nullopt;
}

}  // namespace

Result<ResourceAssociations> put_associations(Transaction& txn,
                                              const api::AssociationRequest& request,
                                              const AssociateOptions& options, Run run) {
  TENET_TRY(validate(request, run == Run::dry));
  for (const AssociationChange& change : request.changes) {
    TENET_TRY(validate_change(request.resource, change, options.operation));
  }
  TENET_ASSIGN(const auto outcomes, associate(txn, request.resource, request.changes, options));
  ResourceAssociations result{request.resource};
  // Confluent leaves out an unchanged association, even if its schema made a new version.
  for (const AssociateOutcome& outcome : outcomes) {
    if (outcome.changed) TENET_TRY(add_to(result, {outcome.association, outcome.schema}));
  }
  if (run == Run::dry) result.associations.clear();
  return result;
}

Result<ResourceAssociations> mutate_associations(Transaction& txn,
                                                 const api::AssociationRequest& request,
                                                 const SubjectName& context, Run run) {
  const api::Resource& resource = request.resource;
  TENET_TRY(validate(request, run == Run::dry));
  for (const AssociationChange& change : request.changes) {
    if (change.operation == Operation::remove) continue;
    TENET_TRY(validate_change(resource, change, change.operation));
  }
  std::map<std::string_view, std::optional<Match>> registered;
  for (const AssociationChange& change : request.changes) {
    TENET_ASSIGN(const std::optional<Match> match, run_operation(txn, resource, change, context));
    if (match || change.operation == Operation::remove) registered[change.association_type] = match;
    txn.settle();
  }
  ResourceAssociations result{resource};
  for (const SharedAssociation& held : of_resource_id(txn, resource.id, {resource.type})) {
    TENET_TRY(add_to(result, {held, registered[held->association_type]}));
  }
  if (run == Run::dry) result.associations.clear();
  return result;
}

Result<size_t> delete_associations(Transaction& txn, std::string_view resource_id,
                                   const api::AssociationFilter& filter, Cascade cascade) {
  const std::vector<SharedAssociation> doomed = of_resource_id(txn, resource_id, filter);
  for (const SharedAssociation& association : doomed) {
    TENET_TRY(txn.require(Right::alter, SubjectName(association->subject)));
    TENET_TRY(require_deletable(txn.state(), *association, cascade));
    put_association(txn, {association, false});
  }
  txn.advance();
  for (const SharedAssociation& association : doomed) {
    if (cascade == Cascade::no || association->lifecycle == api::Lifecycle::weak) continue;
    TENET_TRY(purge_subject(txn, SubjectName(association->subject)));
  }
  return doomed.size();
}

Result<ResourceAssociations> query_associations(const Access& access,
                                                const api::AssociationQuery& query) {
  const State& state = access.state();
  TENET_TRY(validate(query));
  ResourceAssociations result{query.resource};
  api::Resource& resource = result.resource;
  const auto candidates =
      resource.id.empty() ? state.associations.of_resource_name(resource.name_space, resource.name)
                          : state.associations.of_resource_id(resource.id);
  for (const auto& [key, unused] : candidates) {
    const Association& association = *key.association;
    // Here `-` is a name like any other, and it sorts first.
    if (query.resource.id.empty() && association.name != resource.name) break;
    const SubjectName subject(association.subject);
    if (!query.filter.passes(association) || !access.may(Right::read, subject)) continue;
    for (const auto part : {&api::Resource::name, &api::Resource::name_space, &api::Resource::id}) {
      if ((resource.*part).empty()) resource.*part = association.*part;
    }
    Associated item{key.association};
    if (const Version* latest = select_version(state, subject, latest_version, Deleted::hidden)) {
      item.schema = Match{Found::of(subject, *latest), false};
    }
    TENET_TRY(add_to(result, std::move(item)));
  }
  return result;
}

}  // namespace tenet::registry
