#include "explain/avro/clash.h"

#include <algorithm>

namespace tenet::avro::advice {

RouteFinder::RouteFinder(const Plan& plan, Filter admits, Budget& budget)
    : plan_(plan),
      admits_(std::move(admits)),
      budget_(budget),
      from_root_(reach_from(plan.root, admits_)) {}

RouteFinder::Reach RouteFinder::reach_from(StepId start, const Filter& admits) {
  Reach reach;
  const auto visit = [&](StepId id, Hop hop) {
    const Step& step = plan_.steps[id];
    if (step.op == Op::copy || !budget_.spend(3) || !admits(step)) return;
    if (reach.last_hops.emplace(id, hop).second) reach.order.push_back(id);
  };
  visit(start, {});
  for (size_t next = 0; next < reach.order.size(); ++next) {
    const Step& step = plan_.steps[reach.order[next]];
    for (uint32_t i = 0; const auto inner = part(plan_, step, i); ++i) {
      if (!budget_.spend()) return reach;
      visit(*inner, {&step, i});
    }
  }
  return reach;
}

void RouteFinder::append_hops(const Reach& reach, StepId end, std::vector<Hop>& hops) {
  const auto first = std::ssize(hops);
  for (Hop hop = reach.last_hops.at(end); hop.step != nullptr;) {
    hops.push_back(hop);
    hop = reach.last_hops.at(static_cast<StepId>(hop.step - plan_.steps.data()));
  }
  std::reverse(hops.begin() + first, hops.end());
}

std::vector<Route> RouteFinder::to_causes(const Finding& finding, size_t max_routes) {
  if (!from_root_.last_hops.contains(finding.step)) return {};
  Route route{{}, &plan_.steps[finding.step]};
  append_hops(from_root_, finding.step, route.hops);
  if (!budget_.spend(route.hops.size())) return {};
  if (route.end->op != Op::reader_branch) return {std::move(route)};

  std::vector<Route> routes;
  const Reach inside =
      reach_from(finding.step, [&](const Step& step) { return step.unreadable && admits_(step); });
  for (const StepId id : inside.order) {
    const Step& cause = plan_.steps[id];
    if (cause.op != Op::fail && cause.op != Op::enumeration) continue;
    routes.push_back({route.hops, &cause});
    append_hops(inside, id, routes.back().hops);
    if (!budget_.spend(routes.back().hops.size()) || routes.size() == max_routes) break;
  }
  return routes;
}

}  // namespace tenet::avro::advice
