// Creating and changing associations. The subject of an association always has a live version.
#pragma once

#include <span>

#include "api/association_requests.h"
#include "registry/lookup.h"

namespace tenet::registry {

// An association in a reply, with the version that its request registered or asked to see.
struct Associated {
  SharedAssociation association;
  std::optional<Match> schema;
};

// Adds the record that stores or removes an association, and its audit entry.
void put_association(Transaction& txn, const PutAssociation& record);

// Checks what needs no state. `operation` is create or upsert.
Status validate_change(const api::Resource& resource, const api::AssociationChange& change,
                       api::Operation operation);

struct AssociateOptions {
  api::Operation operation = api::Operation::create;
  SubjectName context;  // For subjects that name none.
};

struct AssociateOutcome : Associated {
  bool changed = false;  // The association itself, rather than its subject.
};

// Makes validated changes, and registers the schemas that they carry. One outcome for each.
Result<std::vector<AssociateOutcome>> associate(Transaction& txn, const api::Resource& resource,
                                                std::span<const api::AssociationChange> changes,
                                                const AssociateOptions& options);

}  // namespace tenet::registry
