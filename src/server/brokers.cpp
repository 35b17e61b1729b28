#include "server/brokers.h"

#include <spdlog/spdlog.h>

#include "server/cluster_settings.h"

namespace tenet::server {
namespace {

constexpr size_t reading_threads = 3;
// With the brokers down each takes seconds, and a longer queue would only answer clients long gone.
constexpr size_t most_waiting_reads = 32;
// Longer than any commit takes to succeed or fail.
constexpr std::chrono::minutes commit_patience(2);

// A store that is not on Kafka may move there, with its users, so the default names are kept for
// it.
registry::Reserved reserved_by(const Settings& settings) {
  const store::KafkaNames names = settings.cluster ? settings.cluster->names : store::KafkaNames();
  return {{names.topic, names.audit_topic}, {names.group}, {names.transactional_id}};
}

}  // namespace

Brokers::Brokers(const Settings& settings)
    : settings_{.properties = settings.kafka,
                .warn = [](std::string_view line) { spdlog::debug("Kafka: {}", line); }},
      reserved_(reserved_by(settings)),
      reads_("tenet-browser", Urgency::background, reading_threads, most_waiting_reads),
      changes_("tenet-admin", Urgency::patient, 1, WorkerPool::usual_queue, [this] { settle(); }) {}

void Brokers::stop() {
  reads_.stop();
  changes_.stop();
}

Result<api::BrokerOutcome> Brokers::change(Call& call, const BrokerChange& change) {
  succeeded_ = std::make_shared<std::promise<bool>>();
  call.on_finish = [succeeded = succeeded_](const Status& status) {
    succeeded->set_value(status.has_value());
  };
  return carry_out(settings_, change, undoing_).map_error(as_reply);
}

void Brokers::settle() {
  if (!succeeded_) return;
  const auto promise = std::exchange(succeeded_, nullptr);
  const BrokerChange undoing = std::exchange(undoing_, {});
  std::future<bool> succeeded = promise->get_future();
  if (succeeded.wait_for(commit_patience) != std::future_status::ready || succeeded.get()) return;
  if (undoing.is_empty()) return;
  BrokerChange unused;
  if (const auto undone = carry_out(settings_, undoing, unused); !undone) {
    const api::BrokerOutcome left = by_hand(settings_, undoing, "");
    spdlog::error("A failed request has left changes on Kafka ({}). To undo them: {}",
                  undone.error().message, api::to_json(left.commands));
  }
}

Error as_reply(Error error) {
  switch (error.code) {
    case Code::conflict:
    case Code::not_configured: return error;
    case Code::unauthorized:
    case Code::forbidden:
    case Code::invalid_setting:
      return {Code::not_configured,
              "The registry's own Kafka settings or rights do not allow this. " + error.message};
    default: return {Code::unavailable, std::move(error.message)};
  }
}

}  // namespace tenet::server
