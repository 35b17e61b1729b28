// /tenet/v1/plan and /tenet/v1/apply
#include "registry/planner.h"
#include "server/call.h"

namespace tenet::server {
namespace {

template <auto decide>
Status reply_plan(Call& call, registry::Transaction& txn) {
  TENET_ASSIGN(const auto* request, call.body<registry::PlanRequest>());
  TENET_ASSIGN(const registry::Plan plan, decide(txn, *request));
  call.response().body = plan.to_json();
  return {};
}

}  // namespace

Routes plan_routes() {
  using enum Route::Start;
  static constexpr Route routes[] = {
      {"POST", "/tenet/v1/plan", reply_plan<registry::make_plan>, Permission::signed_in,
       Effect::reads, on_worker},
      {"POST", "/tenet/v1/apply", reply_plan<registry::apply_plan>, Permission::signed_in,
       Effect::writes, on_worker},
  };
  return routes;
}

}  // namespace tenet::server
