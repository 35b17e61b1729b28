// /associations/...
#include "server/call.h"

namespace tenet::server {
namespace {

// Nothing creates an association yet. An empty list makes serializers use `<topic>-value`.
Status list_by_resource_name(Call& call, registry::Transaction&) {
  call.out().begin_array().end_array();
  return {};
}

}  // namespace

Routes association_routes() {
  using enum Route::Start;
  static constexpr Route routes[] = {
      {"GET", "/associations/resources/{namespace}/{name}", list_by_resource_name, at_once},
  };
  return routes;
}

}  // namespace tenet::server
