// What producers, consumers and admin calls share: a librdkafka instance and its troubles.
#pragma once

#include <chrono>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include <librdkafka/rdkafka.h>
#include <tenet/properties.h>

#include "base/failure.h"
#include "base/owned.h"

namespace tenet::kafka {

using std::chrono::milliseconds;

using Queue = Owned<rd_kafka_queue_t, rd_kafka_queue_destroy>;
using Event = Owned<rd_kafka_event_t, rd_kafka_event_destroy>;
using OwnedError = Owned<rd_kafka_error_t, rd_kafka_error_destroy>;
using Partitions = Owned<rd_kafka_topic_partition_list_t, rd_kafka_topic_partition_list_destroy>;

Partitions list_of(const std::string& topic, int32_t partition, int64_t offset);

struct Settings {
  Properties properties;  // librdkafka's own.
  // For the first contact, and for each later request that its caller waits for.
  milliseconds timeout{5000};
  // Hears of troubles that librdkafka works around, such as a lost connection. Any thread may call.
  std::function<void(std::string_view)> warn;
};

// Whether the linked librdkafka has a setting of this name.
bool has_setting(const std::string& name);

// "`what`: `reason`", with the nearest of our codes. The default reason is librdkafka's.
[[nodiscard]] Failure failure(rd_kafka_resp_err_t error, std::string_view what,
                              const char* reason = nullptr);

struct Topic {
  std::string name;
  int32_t partitions = 0;
  int32_t replicas = 0;
};

class Connection {
 public:
  // Returns once a broker has answered. A bad setting is Code::invalid_setting. `prepare` may add
  // callbacks, whose opaque pointer is this class's own.
  static Result<Connection> open(rd_kafka_type_t type, const Settings& settings,
                                 void (*prepare)(rd_kafka_conf_t*) = nullptr);
  Connection(Connection&&) noexcept;
  Connection& operator=(Connection&&) = delete;
  ~Connection();

  // Fails, with the latest reason, unless a broker answers in time.
  Status check();
  // Runs the callbacks that are due, waiting for the first of them.
  void serve(milliseconds wait = {}) { rd_kafka_poll(native(), static_cast<int>(wait.count())); }
  // The latest complaint about a broker. Empty if there was none since `check` last passed.
  [[nodiscard]] const std::string& trouble() const;
  [[nodiscard]] size_t troubles_so_far() const;

  // Of those that are up.
  Result<int32_t> count_brokers();
  // Sorted by name.
  Result<std::vector<Topic>> topics();
  // Absent if there is no such topic. A producer that asks may make the broker create it.
  Result<std::optional<Topic>> topic(const std::string& name);

  // Leaves the instance running until the program ends, for when destroying it would block.
  void abandon();

  [[nodiscard]] rd_kafka_t* native() const { return handle_.get(); }
  [[nodiscard]] int timeout_ms() const;

 private:
  struct State;
  // Closing a consumer can wait for ever, so `Consumer::close` does that within a time limit.
  static void destroy(rd_kafka_t* handle);

  explicit Connection(const Settings& settings);

  std::unique_ptr<State> state_;  // Callbacks use it until the handle is gone.
  Owned<rd_kafka_t, destroy> handle_;
};

}  // namespace tenet::kafka
