// /compatibility/...
#include "registry/compatibility.h"
#include "server/call.h"

namespace tenet::server {
namespace {

Status test(Call& call, registry::Transaction& txn) {
  TENET_ASSIGN(const auto* request, call.body<api::SchemaRequest>());
  std::optional<int32_t> version;
  if (!call.parameter("version").empty()) {
    TENET_ASSIGN(version, call.version());
  }
  const bool verbose = call.flag("verbose");
  Result<registry::Reasons> reasons = registry::test_compatibility(
      txn, {call.subject(txn.state()), request->content, version, call.flag("normalize")});
  // Confluent gives an invalid schema as one more reason. Passing a limit is no verdict.
  if (!reasons && verbose && reasons.error().code == Code::invalid_schema &&
      !is_over_limit(reasons.error())) {
    reasons = registry::Reasons{reasons.error().message};
  }
  TENET_TRY(reasons);
  json::Writer out = call.out();
  out.begin_object().key("is_compatible").boolean(reasons->empty());
  if (verbose) out.key("messages").strings(*reasons);
  out.end_object();
  return {};
}

}  // namespace

Routes compatibility_routes() {
  using enum Effect;
  using enum Route::Start;
  static constexpr Route routes[] = {
      {"POST", "/compatibility/subjects/{subject}/versions", test, Permission::read, reads,
       on_worker},
      {"POST", "/compatibility/subjects/{subject}/versions/{version}", test, Permission::read,
       reads, on_worker},
  };
  return routes;
}

}  // namespace tenet::server
