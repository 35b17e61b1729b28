#include "registry/access.h"

namespace tenet::registry {

bool Access::allowed(Right right, api::ResourceType type, std::string_view name_start,
                     std::string_view name_end) const {
  return !caller_->name.empty() &&
         state_->rules.allows({caller_->name, caller_->address, right, type, name_start, name_end});
}

Failure Access::denied(std::string_view what) const {
  return fail(Code::access_denied, "User '{}' is denied {}", excerpt(caller_->name), what);
}

Status Access::require(Right right, const SubjectName& subject) const {
  if (may(right, subject)) return {};
  return denied(fmt::format("operation {0} on subject '{1}'; it needs {0} on the topic '{2}{1}'",
                            api::name_of(right), excerpt(subject.text()),
                            api::subject_topic_prefix));
}

Status Access::require_on_cluster(Right right) const {
  if (may_on_cluster(right)) return {};
  return denied(fmt::format("operation {} on the cluster", api::name_of(right)));
}

Status Access::require_configuring(const SubjectName& scope) const {
  return scope.is_context() ? require_on_cluster(Right::alter_configs)
                            : require(Right::alter_configs, scope);
}

}  // namespace tenet::registry
