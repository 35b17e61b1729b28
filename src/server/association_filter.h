// The parameters `resourceType`, `associationType` and `lifecycle`.
#pragma once

#include "api/association.h"
#include "server/call.h"

namespace tenet::server {

// For the routes under /associations, where the resource type defaults to `topic`.
Result<api::AssociationFilter> association_filter(const Call& call);

// For GET /schemas, where the lifecycle NONE stands for subjects with no association.
class SubjectAssociationFilter {
 public:
  static Result<SubjectAssociationFilter> of(const Call& call);

  // The associations to show with the subject's versions; nothing if those are to be left out.
  [[nodiscard]] std::optional<std::vector<api::Association>> apply(
      const registry::State& state, const registry::SubjectName& subject) const;

 private:
  bool active_ = false;
  api::AssociationFilter kinds_;
  std::set<api::Lifecycle> lifecycles_;
  bool unassociated_ = false;
};

}  // namespace tenet::server
