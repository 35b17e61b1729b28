// What the server says about itself: probes, metrics and identity.
#include "server/call.h"
#include "server/cluster/cluster.h"
#include "server/openapi.h"
#include "server/version.h"

namespace tenet::server {
namespace {

using registry::Transaction;

// Java's HTTP client also asks for HTML by default, but not in a browser's words.
bool is_from_browser(const http::Request& request) {
  return request.method != "POST" && request.accept.starts_with("text/html,application/xhtml+xml");
}

Status root(Call& call, Transaction&) {
  call.response().add_header("Vary", "Accept");
  if (is_from_browser(call.request())) {
    call.response().status = 302;
    call.response().add_header("Location", "/ui/");
  }
  call.out().begin_object().end_object();
  return {};
}

Status reply_health(Call& call, bool is_up) {
  call.response().status = is_up ? 200 : 503;
  call.response().content_type = "application/json";
  json::Writer out = call.out();
  out.begin_object().key("status").string(is_up ? "UP" : "DOWN");
  out.key("writable").boolean(require_writable(call.node()).has_value()).end_object();
  return {};
}

Status liveness(Call& call, Transaction&) { return reply_health(call, true); }

// The port opens only once the store is loaded, so a single node that answers is ready. One that
// cannot write stays ready: its reads keep every running producer and consumer going.
Status readiness(Call& call, Transaction&) {
  const Cluster* cluster = call.node().cluster.get();
  return reply_health(call, cluster == nullptr || cluster->is_ready());
}

Status metrics(Call& call, Transaction&) {
  call.response().content_type = "text/plain; version=0.0.4; charset=utf-8";
  call.response().body = prometheus_text(call.node());
  return {};
}

Status openapi(Call& call, Transaction&) {
  call.response().content_type = "application/json";
  call.response().body = openapi_document();
  return {};
}

// Clients insist on a Kafka cluster, and a store on its own has none but itself.
Status cluster_id(Call& call, Transaction&) {
  const Cluster* cluster = call.node().cluster.get();
  const std::string id = cluster != nullptr ? cluster->kafka_id() : call.node().log.id();
  json::Writer out = call.out();
  out.begin_object().key("scope").begin_object().key("path").begin_array().end_array();
  out.key("clusters").begin_object().key("kafka-cluster").string(id);
  out.key("schema-registry-cluster")
      .string(cluster != nullptr ? cluster->settings().names.group : "schema-registry");
  out.end_object().end_object().end_object();
  return {};
}

// Clients choose features by `version`, so it is that of the API.
Status server_version(Call& call, Transaction&) {
  json::Writer out = call.out();
  out.begin_object().key("version").string(confluent_version);
  out.key("commitId").string(fmt::format("tenet-{}", version())).end_object();
  return {};
}

Status deployment(Call& call, Transaction&) {
  call.out().begin_object().key("attributes").begin_array().end_array().end_object();
  return {};
}

}  // namespace

Routes service_routes() {
  using enum Effect;
  using enum Route::Kind;
  using enum Route::Start;
  static constexpr Route routes[] = {
      {"GET", "/", root, Permission::open, reads, at_once},
      {"POST", "/", root, Permission::open, reads, at_once},
      {"GET", "/v1/metadata/id", cluster_id, Permission::signed_in, reads, at_once},
      {"GET", "/v1/metadata/version", server_version, Permission::signed_in, reads, at_once},
      {"GET", "/v1/metadata/deployment", deployment, Permission::signed_in, reads, at_once},
      {"GET", "/health/live", liveness, Permission::open, reads, at_once, document},
      {"GET", "/health/ready", readiness, Permission::open, reads, at_once, document},
      {"GET", "/metrics", metrics, Permission::signed_in, reads, at_once, document},
      {"GET", "/openapi.json", openapi, Permission::open, reads, at_once, document},
  };
  return routes;
}

}  // namespace tenet::server
