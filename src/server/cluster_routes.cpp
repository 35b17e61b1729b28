// What the registry is, and how its nodes fare.
#include "api/info.h"
#include "server/call.h"
#include "server/cluster/cluster.h"
#include "server/version.h"

namespace tenet::server {
namespace {

std::optional<api::KafkaInfo> kafka_of(const Properties& properties) {
  const auto brokers = properties.find("bootstrap.servers");
  if (brokers == properties.end()) return std::nullopt;
  const auto given = properties.find("security.protocol");
  std::string protocol = given != properties.end() ? given->second : "plaintext";
  for (char& letter : protocol) letter = static_cast<char>(std::toupper(letter));
  return api::KafkaInfo{brokers->second, std::move(protocol)};
}

Status info(Call& call, registry::Transaction& txn) {
  const Node& node = call.node();
  const Status writable = require_writable(node);
  api::Info about{.version = std::string(version()),
                  .url = node.http.url(),
                  .store = "sqlite",
                  .id = node.log.id(),
                  .sign_in = node.settings.auth,
                  .tls = node.settings.http.tls != nullptr,
                  .writable = writable.has_value(),
                  .problem = writable ? "" : writable.error().message,
                  .kafka = kafka_of(node.settings.kafka)};
  about.nodes = {{.url = about.url, .self = true, .ready = true, .version = about.version}};
  if (node.cluster != nullptr) node.cluster->describe(about);
  // They count subjects that others may not read.
  if (txn.may_administer()) {
    const registry::State& state = txn.state();
    about.counts = {std::ssize(state.subjects), std::ssize(state.versions),
                    std::ssize(state.guids)};
  }
  return call.reply(about);
}

}  // namespace

Routes cluster_routes() {
  static constexpr Route routes[] = {
      {"GET", "/tenet/v1/info", info, Permission::signed_in, Effect::reads, Route::Start::at_once},
  };
  return routes;
}

}  // namespace tenet::server
