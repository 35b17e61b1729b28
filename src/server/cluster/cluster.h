// A node's dealings with the other nodes of a registry on Kafka. Safe on any thread.
#pragma once

#include "server/cluster/forwarder.h"
#include "server/cluster/roster.h"
#include "server/cluster/ticket.h"
#include "server/cluster_settings.h"
#include "server/node.h"
#include "store/kafka/kafka_log.h"

namespace tenet::server {

Result<std::unique_ptr<store::KafkaLog>> open_kafka_log(const Settings& settings,
                                                        const http::Server& listener);

// Why a write sent to this node would fail now, whatever its store.
Status require_writable(const Node& node);

class Cluster {
 public:
  struct Measure {
    std::string_view name;
    int64_t value;
    std::string_view help;
  };

  // The node is not used after `stop`.
  Cluster(Node& node, store::KafkaLog& log);

  // Begins to report to the primary.
  void start();
  // While the port is still open: leaves the election, and waits briefly for a successor.
  void hand_over();
  void stop();

  [[nodiscard]] const ClusterSettings& settings() const { return *settings_; }
  [[nodiscard]] store::Progress& progress() const { return log_.progress(); }
  [[nodiscard]] bool is_own_authority(std::string_view host_and_port) const;
  [[nodiscard]] std::string kafka_id() const;

  // Absent unless this node is the primary.
  [[nodiscard]] std::optional<int64_t> term() const;
  // Absent if there is none but this node, or this node's last run.
  [[nodiscard]] std::optional<store::Primary> other_primary() const;
  // The request must last as long as `then`.
  void forward(const store::Primary& primary, const http::Request& request,
               const registry::Caller& caller, Carriage carriage,
               std::function<void(Forwarded)> then);
  // Code::no_primary if its ticket is for another term.
  Result<registry::Caller> accept(const http::Request& request);
  // The last thing to do to the reply to a forwarded request.
  void stamp(const http::Request& request, http::Response& reply) const;

  [[nodiscard]] bool is_ready() const;
  [[nodiscard]] Status require_writable() const;
  // What is known of why there is no primary; empty if nothing is.
  [[nodiscard]] std::string trouble() const;
  void describe(api::Info& about) const;
  [[nodiscard]] std::vector<Measure> measures() const;

 private:
  [[nodiscard]] const std::string& url() const { return log_.options().url; }
  [[nodiscard]] api::NodeInfo self() const;
  [[nodiscard]] std::vector<api::NodeInfo> nodes() const;
  void send(const store::Primary& primary, const http::Request& request, Ticket ticket,
            Carriage carriage, std::function<void(Forwarded)> then);
  void keep_reporting();
  Status report(const store::Primary& primary, bool is_leaving);

  Node& node_;
  store::KafkaLog& log_;
  std::shared_ptr<const ClusterSettings> settings_;
  std::string ticket_key_;
  std::string sender_;
  std::atomic<int64_t> serial_ = 0;
  std::atomic<int64_t> forwarded_ = 0;
  UsedTickets used_;
  Roster roster_;
  mutable std::mutex mutex_;
  Status last_report_;
  Forwarder forwarder_;
  std::jthread reporter_;
};

}  // namespace tenet::server
