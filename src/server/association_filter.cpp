#include "server/association_filter.h"

namespace tenet::server {
namespace {

using api::Lifecycle;

// Confluent answers 404 to a parameter that it cannot read, and serializers take that calmly.
Result<Lifecycle> parse_lifecycle(std::string_view name) {
  const std::optional<Lifecycle> lifecycle = api::from_name<Lifecycle>(name);
  if (lifecycle && api::name_of(*lifecycle) == name) return *lifecycle;
  return fail(Code::no_such_route, "HTTP 404 Not Found: '{}' is not a lifecycle, such as WEAK",
              excerpt(name));
}

api::AssociationFilter kinds_of(const Call& call) {
  api::AssociationFilter filter;
  if (const auto type = call.query("resourceType")) filter.resource_type = *type;
  for (const std::string_view type : call.queries("associationType")) {
    filter.association_types.emplace(type);
  }
  return filter;
}

}  // namespace

Result<api::AssociationFilter> association_filter(const Call& call) {
  api::AssociationFilter filter = kinds_of(call);
  if (filter.resource_type.value_or("").empty()) filter.resource_type = api::topic_resource;
  const std::string_view name = call.query("lifecycle").value_or("");
  if (name.empty() || call.route()->method != "GET") return filter;
  TENET_ASSIGN(const Lifecycle lifecycle, parse_lifecycle(name));
  filter.lifecycles.insert(lifecycle);
  return filter;
}

Result<SubjectAssociationFilter> SubjectAssociationFilter::of(const Call& call) {
  SubjectAssociationFilter filter;
  filter.kinds_ = kinds_of(call);
  for (const std::string_view name : call.queries("lifecycle")) {
    if (name == "NONE") {
      filter.unassociated_ = true;
    } else if (!name.empty()) {
      TENET_ASSIGN(const Lifecycle lifecycle, parse_lifecycle(name));
      filter.lifecycles_.insert(lifecycle);
    }
  }
  filter.active_ = filter.kinds_.resource_type || !filter.kinds_.association_types.empty() ||
                   filter.unassociated_ || !filter.lifecycles_.empty();
  if (filter.lifecycles_.empty() && !filter.unassociated_) {
    filter.lifecycles_ = {Lifecycle::weak, Lifecycle::strong};
  }
  return filter;
}

std::optional<std::vector<api::Association>> SubjectAssociationFilter::apply(
    const registry::State& state, const registry::SubjectName& subject) const {
  std::vector<api::Association> shown;
  if (!active_) return shown;
  bool associated = false;
  for (const auto& [key, unused] : state.associations.of_subject(subject.text())) {
    if (!kinds_.passes(*key.association)) continue;
    associated = true;
    if (lifecycles_.contains(key.association->lifecycle)) shown.push_back(*key.association);
  }
  if (associated ? shown.empty() : !unassociated_) return std::nullopt;
  return shown;
}

}  // namespace tenet::server
