// Whole requests about a resource's associations.
#pragma once

#include "registry/associate.h"

namespace tenet::registry {

struct ResourceAssociations {
  api::Resource resource;
  std::vector<Associated> associations;
};

// A dry run is a real one whose records the caller drops. It needs no resource ID, and its result
// lists no associations.
enum class Run { real, dry };

// Lists only the associations that changed.
Result<ResourceAssociations> put_associations(Transaction& txn,
                                              const api::AssociationRequest& request,
                                              const AssociateOptions& options, Run run);

// One item of a batch. Lists all that the resource then has. Calls `Transaction::settle`.
Result<ResourceAssociations> mutate_associations(Transaction& txn,
                                                 const api::AssociationRequest& request,
                                                 const SubjectName& context, Run run);

// Whether the subject of a strong association is deleted with it, permanently.
enum class Cascade { no, yes };

// Returns how many there were.
Result<size_t> delete_associations(Transaction& txn, std::string_view resource_id,
                                   const api::AssociationFilter& filter, Cascade cascade);

// Each comes with its subject's latest version. What the query leaves out of the resource is
// filled in.
Result<ResourceAssociations> query_associations(const Access& access,
                                                const api::AssociationQuery& query);

}  // namespace tenet::registry
