// It has a connection of its own, since a broker would answer the reader's only after its fetch.
#include <spdlog/spdlog.h>

#include "kafka/describe.h"
#include "store/kafka/clients.h"
#include "store/kafka/workings.h"

namespace tenet::store {
namespace {

using namespace std::chrono_literals;

constexpr auto routine_pause = 500ms;
// However many ask, Kafka gets at most a thousand requests a second.
constexpr auto least_pause = 1ms;

Result<int64_t> ask(std::optional<kafka::Connection>& connection,
                    const KafkaStoreOptions& options) {
  if (!connection) {
    TENET_ASSIGN(kafka::Connection opened,
                 kafka::Connection::open(RD_KAFKA_CONSUMER, probe_settings(options)));
    connection.emplace(std::move(opened));
  }
  Result<int64_t> end = end_offset(*connection, options.names.topic);
  connection->serve();
  return end;
}

}  // namespace

void watch_end(Workings& node) {
  Progress& progress = node.progress;
  std::optional<kafka::Connection> connection;
  // One failure proves little: the process may have been paused.
  for (int failures = 0; !progress.is_stopping();) {
    if (!progress.await([](const Standing& now) { return now.is_verified; }, 1h)) continue;
    Standing::Target target{.asked_at_ms = wall_time_ms()};
    progress.edit([&](Standing& now) { target.probe = ++now.probes_begun; });
    const Result<int64_t> end = ask(connection, node.options);
    failures = end ? 0 : failures + 1;
    progress.edit([&](Standing& now) {
      if (end && now.is_cut_off) spdlog::info("Kafka answers again");
      now.is_cut_off = !end && (now.is_cut_off || failures > 1);
      now.probes_failed += end ? 0 : 1;
      target.end = end.value_or(0);
      if (end) now.aim_at(target);
    });
    if (!end) connection.reset();
    std::this_thread::sleep_until(target.since + (end ? least_pause : 100ms));
    if (!end) continue;
    progress.await([](const Standing& now) { return now.probes_wanted > now.probes_begun; },
                   routine_pause);
  }
}

}  // namespace tenet::store
