#include "server/server.h"

#include <spdlog/spdlog.h>

#include "server/cluster/cluster.h"
#include "server/job.h"
#include "server/sign_in.h"
#include "store/sqlite/sqlite_log.h"

namespace tenet::server {
namespace {

// Well within the ten seconds that container runtimes allow before they kill.
constexpr std::chrono::seconds shutdown_grace(5);

Error explain_exposure(Error error) {
  if (error.code == Code::forbidden) {
    error.message +=
        ", so anyone who can reach it could read and change every schema. Pass --auth --tls to "
        "make callers sign in, or --allow-anonymous if that is what you want";
  }
  return error;
}

// What one I/O thread keeps between requests.
class Dispatcher final : public http::Handler {
 public:
  explicit Dispatcher(Node& node)
      : node_(node), metrics_(node.metrics.add_shard()), reader_(node.writer.published()) {}

  void handle(http::Exchange& exchange) override {
    std::make_shared<Job>(node_, metrics_, exchange)->start(reader_.current());
  }
  // So that an idle thread does not keep an old state alive.
  void tick() override { reader_.current(); }

 private:
  Node& node_;
  Metrics::Shard& metrics_;
  store::Published::Reader reader_;
};

}  // namespace

Server::Server() = default;

Result<std::unique_ptr<Server>> Server::start(const Settings& settings) {
  std::unique_ptr<Server> server(new Server());
  TENET_ASSIGN(server->http_, http::Server::bind(settings.http).map_error(explain_exposure));
  store::KafkaLog* kafka = nullptr;
  if (settings.cluster != nullptr) {
    TENET_ASSIGN(std::unique_ptr<store::KafkaLog> log, open_kafka_log(settings, *server->http_));
    kafka = log.get();
    server->log_ = std::move(log);
  } else {
    TENET_ASSIGN(server->log_, store::open_sqlite_log(settings.data_folder));
  }
  TENET_ASSIGN(registry::State state, server->log_->load());
  spdlog::info("Opened {}: {} subjects, {} versions", settings.data_folder, state.subjects.size(),
               state.versions.size());
  server->node_ = std::make_unique<Node>(settings, *server->http_, *server->log_, std::move(state));
  server->node_->sign_in = std::make_shared<SignIn>(*server->node_);
  if (kafka != nullptr) {
    server->node_->cluster = server->cluster_ = std::make_shared<Cluster>(*server->node_, *kafka);
  }
  TENET_TRY(server->node_->sign_in->start());
  if (kafka != nullptr) server->cluster_->start();
  TENET_TRY(server->http_->start([&] { return std::make_unique<Dispatcher>(*server->node_); }));
  return server;
}

Server::~Server() {
  if (cluster_ != nullptr) cluster_->hand_over();
  if (http_ != nullptr) http_->stop(shutdown_grace);
  if (cluster_ != nullptr) cluster_->stop();
  if (node_ != nullptr && node_->sign_in != nullptr) node_->sign_in->stop();
}

}  // namespace tenet::server
